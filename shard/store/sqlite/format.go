package sqlite

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
)

// This file reads the few fields of SQLite's files (https://sqlite.org/fileformat2.html) that tell whether
// they belong together. SQLite itself trusts whatever it finds at a path.

const (
	databaseHeaderSize = 100
	walHeaderSize      = 32
	frameHeaderSize    = 24
	userVersionOffset  = 60
)

// databaseHeader describes the database file alone, which is as of the last checkpoint.
type databaseHeader struct {
	valid, usesWAL bool
	// commits is the user_version, in which a server counts its commits from a random number. It is 0 until then.
	commits uint32
	// fileSize is what the file has, and fullSize what its header says.
	fileSize, fullSize int64
}

// readStart fills start, as far as the file goes, and returns the size that the file had just before.
func readStart(file *os.File, start []byte) (size int64, err error) {
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	if _, err := file.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	return info.Size(), nil
}

func readDatabaseHeader(file *os.File) (databaseHeader, error) {
	var raw [databaseHeaderSize]byte
	size, err := readStart(file, raw[:])
	pageSize := int64(binary.BigEndian.Uint16(raw[16:]))
	if pageSize == 1 {
		pageSize = 1 << 16
	}
	return databaseHeader{
		valid:    bytes.HasPrefix(raw[:], []byte("SQLite format 3\x00")),
		usesWAL:  raw[18] == 2,
		commits:  binary.BigEndian.Uint32(raw[userVersionOffset:]),
		fileSize: size,
		fullSize: pageSize * int64(binary.BigEndian.Uint32(raw[28:])),
	}, err
}

// walHeader changes only when the WAL starts over, after all of it has been checkpointed.
type walHeader [walHeaderSize]byte

func (h *walHeader) valid() bool     { return binary.BigEndian.Uint32(h[:])&^1 == 0x377f0682 }
func (h *walHeader) pageSize() int64 { return int64(binary.BigEndian.Uint32(h[8:])) }
func (h *walHeader) salt() []byte    { return h[16:24] }

// walFollows reports whether the WAL at a path, if there is one, goes on from a database with that count of commits.
func walFollows(path string, commits uint32) (bool, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close()
	var header walHeader
	size, err := readStart(file, header[:])
	if err != nil || !header.valid() || commits == 0 {
		return true, err
	}
	var frame [frameHeaderSize + databaseHeaderSize]byte
	counted, frameSize := false, frameHeaderSize+header.pageSize()
	for at := int64(walHeaderSize); at+frameSize <= size; at += frameSize {
		if _, err := file.ReadAt(frame[:], at); err != nil {
			return false, err
		}
		if !bytes.Equal(frame[8:16], header.salt()) {
			break // the rest is from before the WAL started over
		}
		if page := binary.BigEndian.Uint32(frame[:]); page != 1 {
			continue
		}
		if binary.BigEndian.Uint32(frame[frameHeaderSize+userVersionOffset:])-commits <= 1 {
			return true, nil
		}
		counted = true
	}
	return !counted, nil
}
