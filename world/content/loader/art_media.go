package loader

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // these register the formats that browsers show
	_ "image/jpeg"
	_ "image/png"
	"io/fs"
	"path"
	"regexp"

	_ "golang.org/x/image/webp" // as above

	"github.com/tickhold/tickhold/world/content"
)

// The limits of images and sounds, which the server keeps in memory, and a page decodes.
const maxMediaMiB, maxAllMediaMiB, maxImageSide = 16, 128, 8192

// mediaFile is an image or a sound that art.toml names.
type mediaFile struct {
	id content.FileID
	// width and height are 0 for a sound.
	width, height int
}

// soundTypes tells a sound by its first bytes, in hexadecimal. So no other file of the world can be served as one.
var soundTypes = []struct {
	start     *regexp.Regexp
	mediaType string
}{
	{regexp.MustCompile(`^52494646.{8}57415645`), "audio/wav"},
	{regexp.MustCompile(`^(494433|ff(fb|fa|f3|f2|e3|e2))`), "audio/mpeg"},
	{regexp.MustCompile(`^4f676753`), "audio/ogg"},
	{regexp.MustCompile(`^.{8}66747970`), "audio/mp4"},
	{regexp.MustCompile(`^664c6143`), "audio/flac"},
}

// readNamed returns a file that a key of art.toml names, or reports on that key's line why it cannot.
func (r *artReader) readNamed(file string, key artKey) (data []byte, ok bool) {
	info, err := fs.Stat(r.files.fs, file)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case isAbsolute(file):
		r.problem(Error, key, "%q must be a path from the world's folder, such as %q", file, "art/"+path.Base(file))
	case errors.Is(err, fs.ErrNotExist):
		r.problem(Error, key, "there is no file %q%s", file, r.suggestFile(file))
	case err != nil:
		r.problem(Error, key, "cannot read %q: %v", file, err)
	case info.IsDir():
		r.problem(Error, key, "%q is a folder; name a file in it", file)
	case info.Size() > maxMediaMiB<<20:
		r.problem(Error, key, "%q is larger than %d MiB; compress or split it", file, maxMediaMiB)
	default:
		return r.files.read(file, maxMediaMiB)
	}
	return nil, false
}

// suggestFile offers a file of the same name in another folder, or else the nearest name with the same ending.
func (r *artReader) suggestFile(file string) string {
	// A name that is a bad pattern gets no suggestion.
	for _, pattern := range []string{path.Base(file), "*/" + path.Base(file)} {
		if found, _ := r.files.fs.Glob(pattern); len(found) > 0 {
			return fmt.Sprintf("; did you mean %q?", found[0])
		}
	}
	beside, _ := r.files.fs.Glob(path.Join(path.Dir(file), "*"+path.Ext(file)))
	return r.names.suggest(file, beside)
}

func isAbsolute(file string) bool { return path.IsAbs(file) || len(file) > 2 && file[1:3] == ":/" }

// readMedia reads a file once, and keeps it if identify gives it a media type.
func (r *artReader) readMedia(sort, file string, key artKey, identify func([]byte, *mediaFile) (string, error)) *mediaFile {
	file = path.Clean(file)
	if known, ok := r.media[sort+file]; ok || r.bytes > maxAllMediaMiB<<20 {
		return known
	}
	r.media[sort+file] = nil
	data, ok := r.readNamed(file, key)
	if !ok {
		return nil
	}
	m := &mediaFile{id: content.FileID(len(r.art.Files) + 1)}
	mediaType, err := identify(data, m)
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		err = errors.New(`is only a pointer of Git LFS; run "git lfs pull"`)
	}
	if err != nil {
		r.problem(Error, key, "%q %v", file, err)
		return nil
	}
	r.bytes += len(data)
	if r.bytes > maxAllMediaMiB<<20 {
		r.problem(Error, key, "with %q the images and sounds have more than %d MiB", file, maxAllMediaMiB)
	}
	hash := fmt.Sprintf("%.12x", sha256.Sum256(data))
	r.art.Files = append(r.art.Files, content.ArtFile{Hash: hash, MediaType: mediaType, Data: data})
	r.media[sort+file] = m
	return m
}

// image returns nil for a file that it has reported.
func (r *artReader) image(file string, key artKey) *mediaFile {
	return r.readMedia("image ", file, key, func(data []byte, m *mediaFile) (string, error) {
		config, format, err := image.DecodeConfig(bytes.NewReader(data))
		m.width, m.height = config.Width, config.Height
		switch {
		case errors.Is(err, image.ErrFormat):
			return "", errors.New("is not a PNG, GIF, JPEG or WebP image; export it as one")
		case max(m.width, m.height) > maxImageSide:
			return "", fmt.Errorf("has %d × %d pixels, and may have %d each way", m.width, m.height, maxImageSide)
		case err == nil && r.checking && format != "webp": // browsers read more kinds of WebP than Go does
			_, _, err = image.Decode(bytes.NewReader(data))
		}
		if err != nil {
			return "", fmt.Errorf("is damaged: %w", err)
		}
		return "image/" + format, nil
	})
}

// sound returns 0 for no name, and for a file that it has reported.
func (r *artReader) sound(file string, key artKey) content.FileID {
	if file == "" {
		return 0
	}
	m := r.readMedia("sound ", file, key, func(data []byte, _ *mediaFile) (string, error) {
		for _, t := range soundTypes {
			if t.start.MatchString(fmt.Sprintf("%.12x", data)) {
				return t.mediaType, nil
			}
		}
		return "", errors.New("is not a WAV, MP3, Ogg, M4A or FLAC sound; export it as one")
	})
	if m == nil {
		return 0
	}
	return m.id
}
