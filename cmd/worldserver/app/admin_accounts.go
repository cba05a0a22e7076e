package app

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/net/admin"
)

// addAccountCommands adds the admin commands that change accounts, and the one that shows who did.
func addAccountCommands(root *cobra.Command) {
	var (
		length, role string
		piped        bool
	)
	sanction := func(action, short, state string) {
		cmd := add(root, action+" NAME [REASON...]", short, func(w *words) call {
			return w.post("characters", action, w.sanction(length))
		}, say(admin.DescribeSanction(state)))
		cmd.Flags().StringVar(&length, "for", "",
			"end the "+action+" after `DURATION`, such as 2h or 7d, which may also come before or after the reason")
		cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("for") && length == "" { // as from a shell's variable that is not set
				return errors.New("--for needs a length such as 2h or 7d, or forever")
			}
			return nil
		}
		add(root, "un"+action+" NAME", "Lift the "+action+" on a character's account",
			onCharacter("un"+action), say(admin.DescribeSanction(state)))
	}
	sanction("ban", "Ban a character's account, and disconnect its clients", "banned")
	sanction("mute", "Stop a character's account from chatting", "muted")

	create := add(root, "create-account ACCOUNT", "Make an account, and print its password", func(w *words) call {
		account := admin.Account{Name: w.args[0], Password: w.password(piped), Role: role}
		return call{http.MethodPost, "accounts", account}
	}, printAccount("It has just been made."))
	create.Flags().StringVar(&role, "role", "player", "give it `ROLE`: player, moderator or gm")
	const resetHelp = "Give an account a new password, print it, and disconnect its clients"
	reset := add(root, "reset-password ACCOUNT", resetHelp, func(w *words) call {
		return w.post("accounts", "password", admin.Account{Password: w.password(piped)})
	}, printAccount("It has a new password, and its characters are logged out."))
	for _, cmd := range []*cobra.Command{create, reset} {
		cmd.Flags().BoolVar(&piped, "password-stdin", false,
			"read the password from standard input instead of generating one")
	}
	add(root, "role ACCOUNT ROLE", "Make an account a player, a moderator or a gm", func(w *words) call {
		return w.post("accounts", "role", admin.Account{Role: w.args[1]})
	}, printAccount("It applies at once."))
	add(root, "log [COUNT]", "Show what operators and game masters have done lately", func(w *words) call {
		return call{http.MethodGet, fmt.Sprint("log?count=", cmp.Or(w.number(0, "COUNT", 1), 50)), nil}
	}, printStaffLog)
}

// sanction reads the words after the name. If --for gave a length, they are all the reason.
func (w *words) sanction(length string) (ban admin.Ban) {
	if length != "" {
		return admin.Ban{For: length, Reason: w.rest(1)}
	}
	ban, w.err = admin.ParseBan(w.args[1:])
	return ban
}

// password returns the first line of standard input, if it is piped. No argument holds
// one, as any user of the machine could read it there.
func (w *words) password(piped bool) string {
	if !piped {
		return ""
	}
	line, _ := bufio.NewReader(io.LimitReader(w.stdin, 2<<10)).ReadString('\n')
	line = strings.TrimRight(line, "\r\n")
	if line == "" {
		w.err = errors.New("--password-stdin found no password on standard input")
	}
	return line
}
