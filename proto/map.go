package proto

import "crypto/sha256"

// MapHash returns the hash by which an Arrival names an encoded MapData.
func MapHash(encoded []byte) []byte {
	sum := sha256.Sum256(encoded)
	return sum[:16]
}

// IsBlocked reports whether a cell is a wall or off the map.
func (x *MapData) IsBlocked(cellX, cellY int) bool {
	if cellX < 0 || cellY < 0 || cellX >= int(x.Width) || cellY >= int(x.Height) {
		return true
	}
	bit := cellY*int(x.Width) + cellX
	return bit/8 >= len(x.Blocked) || x.Blocked[bit/8]&(1<<(bit%8)) != 0
}
