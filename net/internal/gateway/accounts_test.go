package gateway_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

const password = "correct horse"

func reasonOf(t *testing.T, err error) proto.Reason {
	t.Helper()
	refusal, ok := errors.AsType[*client.Refusal](err)
	if err != nil && !ok {
		t.Fatalf("not a refusal: %v", err)
	}
	if !ok {
		return proto.Reason_NONE
	}
	return refusal.Reason
}

type exchange struct {
	request *proto.ClientMessage
	want    proto.Reason
}

func converse(t *testing.T, realm *Realm, p *Player, exchanges ...exchange) {
	t.Helper()
	realm.While(func() {
		for _, e := range exchanges {
			if got := reasonOf(t, p.Request(realm.Ctx, e.request)); got != e.want {
				t.Errorf("%v got %v, want %v", e.request, got, e.want)
			}
		}
	})
}

func TestRegisterLogInCreateAndDelete(t *testing.T) {
	realm := start(t)
	converse(t, realm, realm.Dial(),
		exchange{client.Register("ada", "short"), proto.Reason_BAD_PASSWORD},
		exchange{client.Register("Ada", "caf\u00e9 au lait"), proto.Reason_NONE},
		exchange{client.CreateCharacter("Zo\u00eb"), proto.Reason_NONE},
		exchange{client.CreateCharacter("ZOE\u0308"), proto.Reason_NAME_TAKEN},
		exchange{client.CreateCharacter("Bo"), proto.Reason_NONE},
		exchange{client.CreateCharacter("Cy"), proto.Reason_TOO_MANY_CHARACTERS},
		exchange{client.DeleteCharacter(1), proto.Reason_NONE},
		exchange{client.Enter(1), proto.Reason_NO_SUCH_CHARACTER},
		exchange{client.Enter(2), proto.Reason_NONE},
	)
	again := realm.Dial()
	converse(t, realm, again,
		exchange{client.Register("ADA", password), proto.Reason_NAME_TAKEN},
		exchange{client.Login("ada", password), proto.Reason_BAD_CREDENTIALS},
		exchange{client.Login("nobody", password), proto.Reason_BAD_CREDENTIALS},
		exchange{client.Login("ada", "cafe\u0301 au lait"), proto.Reason_NONE},
		exchange{client.DeleteCharacter(2), proto.Reason_CHARACTER_ONLINE},
	)
	if a := again.Account; a.Name != "Ada" || len(a.Characters) != 1 || a.Characters[0].Name != "Bo" || a.TestCommands {
		t.Errorf("the account is %v", a)
	}
	converse(t, realm, realm.Dial(),
		exchange{client.Register("eve", password), proto.Reason_NONE},
		exchange{client.Enter(2), proto.Reason_NO_SUCH_CHARACTER},
		exchange{client.DeleteCharacter(2), proto.Reason_NO_SUCH_CHARACTER},
	)
	account, err := realm.DB.Accounts.Account(realm.Ctx, "eve", false)
	if err != nil || !strings.HasPrefix(account.PasswordHash, "$argon2id$v=19$m=8,t=1,p=1$") {
		t.Errorf("the stored hash is %q, %v", account.PasswordHash, err)
	}
}

func TestBadNames(t *testing.T) {
	realm := start(t)
	p := realm.Dial()
	p.Ask(client.Register("ada", password))
	names := []string{"", "a", strings.Repeat("a", 33), "a b", "-ab", "<b>", "a\nb", "a\u202eb", "a\u3164", "Bot-x"}
	for _, name := range names {
		converse(t, realm, p, exchange{client.CreateCharacter(name), proto.Reason_BAD_NAME})
	}
}

func TestNoNamePassesForAnother(t *testing.T) {
	realm := start(t)
	const bad, taken, none = proto.Reason_BAD_NAME, proto.Reason_NAME_TAKEN, proto.Reason_NONE
	converse(t, realm, realm.Dial(),
		exchange{client.Register("bill", password), none}, exchange{client.CreateCharacter("Coco"), none})
	converse(t, realm, realm.Dial(),
		exchange{client.Register("biII", password), taken},
		exchange{client.Register("b\u0456ll", password), bad},
		exchange{client.Register("\u0418\u0432\u0430\u043d", password), none},
		exchange{client.CreateCharacter("\u0421\u043e\u0441\u043e"), taken},
		exchange{client.CreateCharacter("C0co"), taken},
		exchange{client.CreateCharacter("Coc\u043e"), bad},
		exchange{client.CreateCharacter("GM-Ivan"), bad},
		exchange{client.CreateCharacter("b0t-1"), bad},
		exchange{client.CreateCharacter("山田たろう"), none},
	)
	if _, err := realm.DB.Accounts.SetRole(realm.Ctx, 1, "gm"); err != nil {
		t.Fatal(err)
	}
	converse(t, realm, realm.Dial(),
		exchange{client.Login("bill", password), none}, exchange{client.CreateCharacter("GM-Bill"), none})
}

func TestAMessageOutsideItsPhaseIsRefused(t *testing.T) {
	realm := start(t)
	command := &proto.ClientMessage{Body: &proto.ClientMessage_Command{Command: client.Steer(1, 0)}}
	const wrong = proto.Reason_WRONG_PHASE
	converse(t, realm, realm.Dial(),
		exchange{hello(proto.Version), wrong}, exchange{client.Enter(1), wrong}, exchange{command, wrong},
		exchange{client.CreateCharacter("ada"), wrong},
		exchange{client.Register("ada", password), proto.Reason_NONE},
		exchange{client.Login("ada", password), wrong}, exchange{command, wrong}, exchange{client.Leave(), wrong},
		exchange{client.CreateCharacter("ada"), proto.Reason_NONE},
		exchange{client.Enter(1), proto.Reason_NONE},
		exchange{client.Enter(1), wrong}, exchange{client.DeleteCharacter(1), wrong},
		exchange{client.Leave(), proto.Reason_NONE},
		exchange{client.Enter(1), proto.Reason_NONE},
	)
}

func TestBotTokens(t *testing.T) {
	realm := start(t)
	token := func(key string, life time.Duration) *proto.ClientMessage {
		return client.BotLogin(proto.SignBotToken(key, "ada", time.Now().Add(life)))
	}
	realm.Dial().Ask(client.Register("ada", password))
	converse(t, realm, realm.Dial(),
		exchange{token("another key", time.Hour), proto.Reason_BAD_CREDENTIALS},
		exchange{token(Key, -time.Hour), proto.Reason_BAD_CREDENTIALS},
		exchange{token(Key, time.Hour), proto.Reason_NONE},
		exchange{client.CreateCharacter("ada"), proto.Reason_BAD_NAME},
		exchange{client.CreateCharacter("bot-ada"), proto.Reason_NONE},
	)
	person := realm.Dial()
	person.Ask(client.Login("ada", password))
	equal(t, "the characters of the person with the bot's name", len(person.Account.Characters), 0)
}

func TestTestCommandsNeedABotAndTheSetting(t *testing.T) {
	realm := start(t)
	person := realm.Dial()
	converse(t, realm, person, exchange{request: client.Register("ada", password)},
		exchange{request: client.CreateCharacter("ada")}, exchange{request: client.Enter(1)})
	realm.While(func() {
		equal(t, "a person's teleport", reasonOf(t, person.Do(realm.Ctx, client.Teleport(toCave))),
			proto.Reason_FORBIDDEN)
		equal(t, "a person's smite", reasonOf(t, person.Do(realm.Ctx, client.Smite("*"))), proto.Reason_FORBIDDEN)
	})

	strict := start(t, func(c *Config) { c.Gateway.TestCommands = false })
	bot := strict.Join(strict.Character("bo", "town", 0, 0))[0]
	strict.While(func() {
		equal(t, "a bot's teleport", reasonOf(t, bot.Do(strict.Ctx, client.TeleportTo("ada"))), proto.Reason_FORBIDDEN)
	})
}

func TestASecondLoginTakesOver(t *testing.T) {
	realm := start(t)
	first := realm.Join(realm.Character("ada", "town", 3, 0))[0]
	second := realm.LogIn("ada")
	realm.While(func() { second.Ask(client.Enter(uint64(second.ID))) })
	equal(t, "the first's goodbye", goodbye(t, realm, first), proto.Reason_TAKEN_OVER)
	equal(t, "the entity", second.View.Self, first.View.Self)
	equal(t, "the epoch", second.View.Epoch, uint64(2))
	realm.While(func() { realm.Must(second.Do(realm.Ctx, client.Steer(1, 0))) })
}
