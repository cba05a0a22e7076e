package content

// Art is a world's sprites and sounds. Its JSON is what the game's page reads.
type Art struct {
	// Version is the same for two worlds only if their art is.
	Version string `json:"version"`
	Smooth  bool   `json:"smooth"`
	// PixelsPerCell is the usual one of its sheets.
	PixelsPerCell float64 `json:"pixelsPerCell"`

	Files   []ArtFile `json:"files"`
	Sheets  []Sheet   `json:"sheets"`
	Sprites []Sprite  `json:"sprites"`

	// Characters is for those whose class has no art.
	Characters []FigureArt `json:"characters"`
	// These are by kind, and Looks by the [Key] of a look.
	Classes map[string]FigureArt `json:"classes"`
	Mobs    map[string]FigureArt `json:"mobs"`
	NPCs    map[string]FigureArt `json:"npcs"`
	Looks   map[string]FigureArt `json:"looks"`
	Objects map[string]ObjectArt `json:"objects"`
	Items   map[string]ItemArt   `json:"items"`
	Skills  map[string]SkillArt  `json:"skills"`
	Loot    SpriteID             `json:"loot"`
	Corpse  SpriteID             `json:"corpse"`

	// Effects and Sounds are by event, and Music by the name of a map.
	Effects map[string]SpriteID `json:"effects"`
	Sounds  map[string]FileID   `json:"sounds"`
	Music   map[string]FileID   `json:"music"`

	ModuleSprites map[string]SpriteID `json:"moduleSprites"`
	ModuleSounds  map[string]FileID   `json:"moduleSounds"`
}

type (
	// FileID counts the files of an [Art] from 1. It is 0 for none.
	FileID int
	// SpriteID counts the sprites of an [Art] from 1. It is 0 for none.
	SpriteID int
)

// ArtFile is an image or a sound, as it was when the world was loaded.
type ArtFile struct {
	// Hash is of its Data.
	Hash      string `json:"hash"`
	MediaType string `json:"-"`
	Data      []byte `json:"-"`
}

// Sheet is the frames of an image.
type Sheet struct {
	Image         FileID  `json:"image"`
	PixelsPerCell float64 `json:"pixelsPerCell"`
	// Anchor is x and y within a whole frame, or nil.
	Anchor []float64 `json:"anchor"`
	Shadow bool      `json:"shadow"`
	// Behind has the directions in which a worn layer is behind the body.
	Behind []string `json:"behind"`
	Frames []Frame  `json:"frames"`
}

// Frame is a rectangle of an image. It lies at (Left, Top) of a whole frame, which is larger if it was trimmed.
type Frame struct {
	X           int `json:"x"`
	Y           int `json:"y"`
	Width       int `json:"width"`
	Height      int `json:"height"`
	Left        int `json:"left"`
	Top         int `json:"top"`
	WholeWidth  int `json:"wholeWidth"`
	WholeHeight int `json:"wholeHeight"`
}

// Sprite is some animations of the sheet with an index. A figure's are named such as "walk" and "walk_down_left".
// Any other sprite has just "stand".
type Sprite struct {
	Sheet      int                  `json:"sheet"`
	Animations map[string]Animation `json:"animations"`
}

// Animation has indexes in the frames of a sheet, and how long each is shown.
type Animation struct {
	Frames       []int `json:"frames"`
	Milliseconds []int `json:"milliseconds"`
	Once         bool  `json:"once"`
}

// FigureArt is that of a character, a mob or an NPC. Its Sounds are by event.
type FigureArt struct {
	Sprite SpriteID          `json:"sprite"`
	Sounds map[string]FileID `json:"sounds"`
}

// ObjectArt is that of a kind of object. Both its maps are by state.
type ObjectArt struct {
	States map[string]SpriteID `json:"states"`
	Sounds map[string]FileID   `json:"sounds"`
	Flat   bool                `json:"flat"`
}

// ItemArt is that of a kind of item. Of two that are Worn, the one with the higher Layer is drawn later.
type ItemArt struct {
	Icon  SpriteID `json:"icon"`
	Loot  SpriteID `json:"loot"`
	Worn  SpriteID `json:"worn"`
	Layer int      `json:"layer"`
}

// SkillArt is that of a skill. Its Sounds are by event.
type SkillArt struct {
	Icon       SpriteID          `json:"icon"`
	Cast       SpriteID          `json:"cast"`
	Projectile SpriteID          `json:"projectile"`
	Impact     SpriteID          `json:"impact"`
	Sounds     map[string]FileID `json:"sounds"`
	// Radius and Flies repeat the skill's own, which a client is told only for its character's skills.
	Radius float64 `json:"radius"`
	Flies  bool    `json:"flies"`
}
