package loader

import (
	"github.com/tickhold/tickhold/world/tiled"
	"github.com/tickhold/tickhold/world/tiled/picture"
)

// artSource returns what the picture of the map in a file is read from.
func (r mapReader) artSource(file, project string) picture.Source {
	rules := &r.manifest.Tiled
	if !rules.Maps.Images {
		return picture.Source{}
	}
	markers := []string{rules.Spawn.Class, rules.NPC.Class}
	if len(r.world.Objects) > 0 {
		markers = append(markers, rules.Object.Class)
	}
	return picture.Source{File: file, Project: project, Markers: markers, SkipProperty: rules.Maps.SkipProperty}
}

// checkPictures warns of what the page cannot draw. Maps share tilesets, so each fault is reported once.
func (c checker) checkPictures() {
	reported := map[string]bool{}
	warn := func(faults ...error) {
		for _, fault := range faults {
			if fault != nil && !reported[fault.Error()] {
				reported[fault.Error()] = true
				c.report.addFaults(Warning, fault)
			}
		}
	}
	var missing []tiled.Image
	hasImages := false
	for _, d := range c.maps.drafts {
		if len(d.Faults) > 0 {
			continue
		}
		warn(d.TilesetFaults()...)
		for _, layer := range d.Layers {
			_, err := layer.FlippedTiles()
			warn(err)
		}
		p := picture.Read(c.world.Files, d.result.Art)
		warn(p.Faults...)
		missing, hasImages = append(missing, p.Missing...), hasImages || len(p.Images) > 0
	}
	if len(missing) > 0 && !hasImages {
		warn(missing[0].Errorf("the image %q does not exist, nor does any other of the maps, "+
			"so the page draws only their walls; add the images, or write images = false under [tiled.maps] in %s",
			missing[0].File, manifestFile))
		return
	}
	for _, image := range missing {
		warn(image.Errorf("the image %q does not exist, so what uses it is not drawn; "+
			"add it, or correct its path in Tiled", image.File))
	}
}
