package app_test

import (
	"fmt"
	"log"
	"os"

	"github.com/tickhold/tickhold/cmd/worldserver/app"
	"github.com/tickhold/tickhold/world"
)

// printingHooks is set in the environment of a server whose hooks are to print.
const printingHooks = "APP_TEST_PRINTING_HOOKS"

// testHooks returns the options of the server that a test has asked for.
func testHooks() []app.Option {
	if os.Getenv(printingHooks) == "" {
		return nil
	}
	return []app.Option{app.WithHooks(func() world.Hooks {
		fmt.Fprintln(os.Stdout, "a hook on stdout")
		fmt.Fprintln(os.Stderr, "a hook on stderr")
		log.Print("a hook through package log")
		return world.NoHooks{}
	})}
}
