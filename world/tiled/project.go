package tiled

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/internal/fold"
)

// classes is the classes of a project, by the [fold.Key] of their names.
type classes map[string][]*element

// WithProject returns a reader that fills in the defaults of the classes in a .tiled-project
// file. The editor leaves those out of maps, tilesets and templates.
func (r *Reader) WithProject(file string) (*Reader, error) {
	root, err := parseFile(r.files, file, "project")
	if err != nil {
		return nil, err
	}
	next := new(*r)
	next.project, next.classes = file, classes{}
	for e := range root.all("propertytype") {
		if e.word("type") == "class" {
			next.classes.add(e)
		}
	}
	// Before Tiled 1.9 the classes of objects were in a file of their own, which need not exist.
	older := root.pathIn("objecttypesfile")
	if info, err := fs.Stat(r.files, older); err == nil && !info.IsDir() {
		types, err := parseFile(r.files, older, "objecttypes")
		if err != nil {
			return nil, err
		}
		for e := range types.all("objecttype") {
			next.classes.add(asClass(e))
		}
	}
	return next, nil
}

// Project returns the file that was given to [Reader.WithProject], or "".
func (r *Reader) Project() string { return r.project }

// asClass returns an object type in the form of a class. In XML its members stand directly under it.
func asClass(objectType *element) *element {
	members := &element{name: "properties"}
	for e := range objectType.all("property") {
		e.attributes = append(e.attributes, attribute{"value", e.text("default")})
		members.add(e)
	}
	return objectType.add(members)
}

func (c classes) add(class *element) {
	key := fold.Key(class.text("name"))
	c[key] = append(c[key], class)
}

// find returns the class of a name that may be used for one of these kinds of thing, or nil.
// With no kinds, any class may. The exact spelling wins over one in another case.
func (c classes) find(name string, kinds ...string) (found *element) {
	if len(c) == 0 || name == "" {
		return nil
	}
	for _, class := range c[fold.Key(name)] {
		uses := strings.Fields(class.word("useas"))
		usable := len(kinds) == 0 || len(uses) == 0 ||
			slices.ContainsFunc(kinds, func(kind string) bool { return slices.Contains(uses, kind) })
		if usable && (found == nil || class.text("name") == name) {
			found = class
		}
	}
	return found
}
