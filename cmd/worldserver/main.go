// Command worldserver runs a Tickhold realm.
package main

import "github.com/tickhold/tickhold/cmd/worldserver/app"

func main() { app.Main() }
