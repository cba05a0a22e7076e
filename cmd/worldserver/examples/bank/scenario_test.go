package main

import (
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestAWorldsOwnTestHasTheFeature(t *testing.T) {
	dir := servertest.Folder(t, worldtest.Files(town+`
-- tests/deposit.txt --
hide arrives
hide is told
join ada
tick
ada say /deposit 300
tick
ada bag
----
0.02 ada has 1700 gold`))
	if got := servertest.Run(t, "", "test", dir); got.Status != 0 {
		t.Errorf("got %+v", got)
	}
}
