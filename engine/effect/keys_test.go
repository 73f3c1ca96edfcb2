package effect

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brume-engine/brume/internal/effectfile"
)

const emitterKeys = `name pool rate burst burst_every delay duration prewarm life parent on count chance
	position shape extent radius thickness space target speed direction spread outward inherit
	gravity drag attraction swirl attraction_jitter swirl_jitter turbulence eddy_size eddy_rate response
	orbit_radius orbit_angle orbit_speed orbit_end_radius
	kind phase mass collision collision_radius bounce friction agitation viscosity depth report stain stain_size
	size end_size size_curve angle end_angle align spin color color_jitter end_color_jitter fade_in fade_out
	inverse_alpha premultiplied intensity form texture columns rows frames frame_rate stretch trail foam
	blend blend_space lit clearable light light_radius burn`

const lightKeys = "color intensity radius no_shadows softness depth height burn flicker seed "

// version1Tables lists every key of format version 1, by the text that starts its table. Keys derive from the names of
// Go fields, so after renaming a field, give it a `key` tag. Add new keys here, and never remove one.
var version1Tables = map[string]string{
	// The root table knows an emitter's keys too, so that their error can say that [[emitter]] is missing.
	"": `version background ambient solid_color
		emitter reaction force solid terrain patch lake burn water fog light lut day ` + emitterKeys,
	"[[emitter]]":  emitterKeys,
	"[[reaction]]": "between become distance chance report",
	"[[force]]":    "position radius wind attraction swirl turbulence eddy_size eddy_rate blast",
	"[[solid]]":    "position angle size radius points",
	"[terrain]": `seed area_min area_max base grass grass_size grass_strength decals decal_spacing decal_share
		snow snow_color`,
	"[terrain]\n[[patch]]": "color size offset cover softness",
	"[[lake]]": `position angle size radius points shallow deep shallows foam_color foam
		caustics caustic_color caustic_size ripples ripple_size shift flow glint`,
	"[[burn]]": `image position scale progress duration flames height grain speed char_color edge_color edge
		pattern particles light`,
	"[[water]]": `position width depth spacing stiffness damping spread passes motion droplets mass
		border_color border_thickness tint contrast murk refraction reflection glint`,
	"[[fog]]": `seed color density gaps octaves speed scale_a scale_b size wind offset
		area_center area_size area_rounding area_feather lit burnable clearable`,
	"[[light]]":                lightKeys + "position",
	"[[light]]\ndirection = 0": lightKeys + "position direction spread feather",
	"[[light]]\nto = [1, 1]":   lightKeys + "from to",
	"[[lut]]":                  "file hour layout",
	"[day]":                    "hour lamps layout lamp_light strength pace",
}

func TestLoadAcceptsExactlyTheVersion1Keys(t *testing.T) {
	for header, keys := range version1Tables {
		_, err := loadText(header + "\nno_such_key = 1")
		unknownKey, ok := errors.AsType[*effectfile.UnknownKeyError](err)
		if !ok {
			t.Fatalf("%q: got %v, expected an unknown key", header, err)
		}
		if diff := cmp.Diff(sortUnique(strings.Fields(keys)), sortUnique(unknownKey.ValidKeys)); diff != "" {
			t.Errorf("%q has different keys (-expected +actual):\n%s", header, diff)
		}
	}
}

func sortUnique(keys []string) []string { return slices.Compact(slices.Sorted(slices.Values(keys))) }
