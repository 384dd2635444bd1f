package secrets

import "testing"

func TestWhatAPersonCallsASecretIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		"log in with password=hunter2 now":       "log in with password=******* now",
		`{"api_key": "a b"}`:                     `{"api_key": *****}`,
		"AWS_SECRET_ACCESS_KEY=abc/def":          "AWS_SECRET_ACCESS_KEY=*******",
		"my password is swordfish":               "my password is *********",
		"open postgres://admin:p@ss@db/shop":     "open postgres://admin:****@db/shop",
		"Authorization: Bearer abcdef.123456789": "Authorization: Bearer ****************",
		"mysql -u root -pS3cretPw shop":          "mysql -u root -p******** shop",
		"mysqldump -p'a b' --port 1":             "mysqldump -p***** --port 1",
		"mysql -u root -P3306 --port=1 -p shop":  "mysql -u root -P3306 --port=1 -p shop",
		"sshpass -p hunter2 ssh -p 22 host":      "sshpass -p ******* ssh -p 22 host",
		"docker login -u me -p hunter2":          "docker login -u me -p *******",
		"curl -u me:hunter2 https://a.test":      "curl -u me:******* https://a.test",
		"git push -u https://a.test/b":           "git push -u https://a.test/b",
		"redis-cli -h db -a hunter2":             "redis-cli -h db -a *******",
		"CREATE USER a IDENTIFIED BY 'hunter2'":  "CREATE USER a IDENTIFIED BY *********",
		"mkdir -p build && docker run -p 80:80":  "mkdir -p build && docker run -p 80:80",
		"count the tokens of https://a.test/b":   "count the tokens of https://a.test/b",
	} {
		if got := RedactTyped(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
