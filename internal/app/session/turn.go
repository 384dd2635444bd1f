package session

// SettingsChanged outdates the agents' views at once, without waiting for the watch to see the files.
func (s *Session) SettingsChanged(files []string) { s.forgetSurvey("", files) }
