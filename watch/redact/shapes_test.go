package redact

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Each credential here is made up, and stands between « and ».
var withCredentials = []string{
	"FATAL cannot connect to postgres://sync:«madeup-two»@db:5432/shop: password authentication failed",
	"redis://:«p@ss/w#rd»@cache:6379/0", "amqp://guest:«guest»@mq", "mongodb://a:«x1»@h1:27017,h2:27017/db?authSource=admin",
	"https://«0123456789abcdef0123456789abcdef»@errors.example/42", "shop:«made:up»@tcp(db:3306)/shop",
	`Get "https://api.example/v1?user=ann&access_token=«abc»&page=2": EOF`, "GET /maps?key=«madeup»&sig=«a%2Bb» HTTP/1.1",
	`{"url":"https://h/?a=1\u0026token=«madeup»\u0026b=2"}`, "https://b.example/o?X-Amz-Signature=«0a1b2c3d4e5f»&X-Amz-Expires=60",
	"GET /v1/items Authorization: Bearer «madeup»", "> proxy-authorization: Basic «dTpw»", `{"Authorization":["Bearer «a.b.c»"]}`,
	"map[Accept:[*/*] Authorization:[Token «madeup»] X-Api-Key:[«madeup»]]", "sent bearer «abc123def» upstream",
	"Cookie: «session=madeup; theme=dark»", "request 7 X-Api-Key: «madeup»", "invalid API key: «madeup12345»",
	"bad «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl».", "clone with «ghp_madeupmadeupmadeupmadeup» failed",
	"user «AKIAMADEUPMADEUP0000» is not authorized", "«xoxb-1234-5678-madeup»", `a\n«sk-madeupmadeupmadeup0000»`,
	"«sha256~madeupmadeupmadeup»",
	"POST https://hooks.slack.com/services/«T0/B0/madeup» 404",
	`"key": "-----BEGIN PRIVATE KEY-----«\nbWFkZXVw\n»-----END PRIVATE KEY-----\n"`, "-----BEGIN RSA PRIVATE KEY-----«\nbWFkZXVw»",
	"level=info password=«swordfish» user=ann", `password="«two words»" user=ann`, "PGPASSWORD=«123456» psql", "DB_PASSWORD_PROD=«swordfish»",
	"spring.datasource.password = «madeup»", "\x1b[36mclient_secret\x1b[0m=«madeup» ok", "STRIPE_KEY=«madeup0123»",
	"SECRET_KEY_BASE=«0a1b2c3d4e»",
	"Server=db;User Id=sa;Password=«a,b&c»;Initial Catalog=shop", "Uid=sa;Pwd=«{a;b}»;", "AccountName=shop;AccountKey=«bWFk+/ZXVw==»;Suffix=x",
	`{"user":"ann","password":"«a\"b»","apiKey": "«madeup»"}`, `{"msg":"got {\"token\":\"«madeup»\"}"}`, "{'password': '«madeup»'}",
	":password => '«madeup»'", "<password>«madeup»</password>", "{User:ann Password:«madeup» Host:db}",
	"db:\n  password: «swordfish»\n  token: «madeup»\n", "logging in with password: «swordfish»", "using token: «abc123def456» for the API",
	`[{"name":"DB_PASSWORD","value":"«x»"}]`, "- name: API_TOKEN\n  value: «madeup»",
	"user:«madeup!»@tcp(db)/x", `{"url":"postgres:\/\/u:«madeup»@db\/x"}`, "postgres://u:«123#madeup»@db/x", "password=«ma'deup» user='ann'",
	"{b'password': b'«madeup»'}", `password: Some("«madeup»")`, `Authorization: Digest «username="a", response="madeup"»`,
	"password: |\n  «madeup\n  more»\nuser: ann", "API_KEYS=«madeup12345» DB_PW=«madeup»", "token=«" + strings.Repeat("x", 999) + "» end",
	`{"tokens":["«madeup1abc","madeup2abc»"],"n":1}`, `{"secrets":["«madeupc4»"]}`,
	"AUTH_TOKENS=«madeup3abc» --api-keys=«madeup4abc,madeup5abc»",
	"app --token=«madeup» --verbose", "app --db-password «swordfish» --verbose", `["--api-key","«madeup»"]`,
	"java -Ddb.password=«madeup» -jar a.jar",
	"mysqladmin ping -uroot -p«madeup»", "redis-cli -h cache -a «madeup» ping", "curl -u ann:«madeup» localhost",
	"redis-server --requirepass «madeup»",
}

var withoutCredentials = []string{
	`FATAL: password authentication failed for user "sync"`, "Access denied for user 'root'@'10.0.0.1' (using password: YES)",
	`secret "db-password" not found`, "couldn't find key password in Secret shop/db", "references non-existent secret key: password",
	`MountVolume.SetUp failed for volume "api-token" : hostPath type check failed`, `volume "token" : secret "token" not found`,
	`failed to fetch anonymous token: Get "https://auth.example/token?scope=repository%3Aapp&service=r": EOF`,
	"failed to refresh token: invalid_grant", "error getting credentials: NoCredentialProviders: no valid providers",
	"missing secret: db-creds",
	"failed to read token: open /var/run/secrets/token: no such file", "invalid password: must be longer", "no password: DB_PASSWORD",
	"SyntaxError: Unexpected token: }", "authorization: denied", "secretName: db-creds", `secret="shop/db-creds"`, "--tls-secret=web-tls",
	"--token-file=/var/run/token", "PWD=/app", "automountServiceAccountToken: false", "token_ttl=3600 max_token=4096 tokens=12",
	"password=$(DB_PASSWORD) token=${TOKEN} secret=$SECRET", "postgres://sync:$DB_PASSWORD@db/shop",
	"password=**** token=<nil> secret= user=ann",
	`password = os.environ["DB_PASSWORD"]`, "connect(password=password)", "if password == expected:", "auth::token::parse",
	"token.go:42 +0x1d",
	"the flag --token is required", "--password PASSWORD", "--token string   Bearer token for the API", "psql --no-password shop",
	"docker-pullable://busybox:1.36@sha256:0a1b2c3d4e5f60718293a4b5c6d7e8f9", "http://web:8080/users/ann@example.com", "ssh://git@host/repo",
	"request_id=4bf92f3577b34da6a3ce929d0e0e4736 digest=sha256:0a1b2c3d4e5f cache_key=user123456 idempotency-key: 0a1b2c3d4e",
	"example.com/vault-token:1.2.3-rc1", "dial tcp auth-token:8200: i/o timeout", "sk-learn-worker-7d9f8c6b5-x2k4j npm_config_cache_dir=x",
	"arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop-db-a1B2c3", "-----BEGIN CERTIFICATE-----\nbWFkZXVw", "ssh -p 22 host; ls -a /x",
	"authorization: server message: insufficient_scope", `Bearer realm="x"`, "no such secret: db-creds-v2", "secret=db-creds not found",
	"FATAL could not read secret: db-creds-2024", `{"secrets":["db-creds-2024"]}`, "imagePullSecrets: [registry2024]",
	"cannot read password: ENOENT, open x", "open db-password: permission-denied", "password:\n  secretKeyRef: db\n",
	"password=[masked:1] postgres://a:[masked:2]@db Authorization: Bearer [masked:3] token: [masked:4] --token [masked:5]",
}

var (
	marked  = regexp.MustCompile(`(?s)«.*?»`)
	anyMask = regexp.MustCompile(`\[masked:\d+\]`)
	unmark  = strings.NewReplacer("«", "", "»", "")
)

func TestTheValueAloneIsMasked(t *testing.T) {
	for _, text := range withCredentials {
		masked := New(false).Text(unmark.Replace(text))
		if got, want := anyMask.ReplaceAllString(masked, "#"), marked.ReplaceAllString(text, "#"); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
		if again := New(false).Text(masked); again != masked {
			t.Errorf("%q was masked again, to %q", masked, again)
		}
	}
}

func TestWhatIsNoCredentialStays(t *testing.T) {
	for _, text := range withoutCredentials {
		if got := New(false).Text(text); got != text {
			t.Errorf("got  %q\nwant %q", got, text)
		}
	}
}

func TestJSONStaysJSON(t *testing.T) {
	if got := New(false).Text(`{"password":123456,"port":1}`); got != `{"password":"[masked:1]","port":1}` {
		t.Errorf("got %s", got)
	}
}

func FuzzText(f *testing.F) {
	for _, text := range slices.Concat(withCredentials, withoutCredentials) {
		f.Add(unmark.Replace(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if masked := New(false).Text(text); masked != text && !anyMask.MatchString(masked) {
			t.Errorf("%q became %q", text, masked)
		}
	})
}

func BenchmarkTextOfNothingButKeys(b *testing.B) {
	for _, keys := range []int{6_000, 60_000} {
		text := strings.Repeat("auth:", keys)
		b.Run(strconv.Itoa(keys), func(b *testing.B) {
			for b.Loop() {
				find(text)
			}
		})
	}
}
