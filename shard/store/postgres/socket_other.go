//go:build !linux

package postgres

import (
	"errors"
	"net"
)

func setUserTimeout(*net.Dialer, int) error {
	return errors.New("the option tcp_user_timeout in the database's URL works only on Linux; remove it")
}
