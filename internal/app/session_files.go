package app

// SkillFiles leads from each resource that had findings at the last Lint to its skill's own file.
func (s *Session) SkillFiles() map[string]string {
	s.linting.Lock()
	defer s.linting.Unlock()
	return s.linter.SkillFiles()
}
