package main

import (
	"encoding/xml"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// registry is vk.xml, indexed by C name.
type registry struct {
	types     map[string]typeDef
	commands  map[string]command
	constants map[string]constant
}

// apiFilter is the attribute that restricts an element to Vulkan or to Vulkan SC.
type apiFilter struct {
	API string `xml:"api,attr"`
}

func (f apiFilter) isForOtherAPI() bool {
	return f.API != "" && !slices.Contains(strings.Split(f.API, ","), "vulkan")
}

// declaration is a struct member, a parameter or a command's prototype.
type declaration struct {
	apiFilter
	Name           string `xml:"name"`
	Type           string `xml:"type"`
	LengthConstant string `xml:"enum"`        // the name of the constant that is the array length, if any
	Text           string `xml:",chardata"`   // the C punctuation, such as "const *" or "[4]"
	Value          string `xml:"values,attr"` // for an sType member, its required value
}

var arrayLengthPattern = regexp.MustCompile(`\[(\d+)\]`)

func (d declaration) pointerDepth() int { return strings.Count(d.Text, "*") }

// lengthLiteral returns the array length, or "" unless that is a number.
func (d declaration) lengthLiteral() string {
	if match := arrayLengthPattern.FindStringSubmatch(d.Text); match != nil {
		return match[1]
	}
	return ""
}

type typeDef struct {
	apiFilter
	NameAttr string        `xml:"name,attr"`
	Name     string        `xml:"name"`
	Alias    string        `xml:"alias,attr"`
	Category string        `xml:"category,attr"`
	Base     string        `xml:"type"`
	Members  []declaration `xml:"member"`
}

type command struct {
	apiFilter
	Name   string        `xml:"name,attr"`
	Alias  string        `xml:"alias,attr"`
	Proto  declaration   `xml:"proto"`
	Params []declaration `xml:"param"`
}

type constant struct {
	apiFilter
	Name      string `xml:"name,attr"`
	Alias     string `xml:"alias,attr"`
	Value     string `xml:"value,attr"`
	Bit       string `xml:"bitpos,attr"`
	Offset    *int   `xml:"offset,attr"`
	Extension int    `xml:"extnumber,attr"`
	Direction string `xml:"dir,attr"`
	Enum      string `xml:"extends,attr"`
}

// literal returns the constant's value as Go source.
func (c constant) literal() string {
	switch {
	case c.Bit != "":
		return "1 << " + c.Bit
	case c.Offset != nil:
		// The specification assigns each extension a range of 1,000 enum values.
		return c.Direction + strconv.Itoa(1_000_000_000+(c.Extension-1)*1000+*c.Offset)
	case c.Value == "(~0U)":
		return "1<<32 - 1"
	case c.Value == "(~0ULL)":
		return "1<<64 - 1"
	}
	return c.Value
}

func readRegistry(path string) (*registry, error) {
	type group struct {
		Name      string     `xml:"name,attr"`
		Number    string     `xml:"number,attr"`
		Constants []constant `xml:"enum"`
		Added     []constant `xml:"require>enum"`
	}
	var file struct {
		Types      []typeDef `xml:"types>type"`
		Commands   []command `xml:"commands>command"`
		Enums      []group   `xml:"enums"`
		Features   []group   `xml:"feature"`
		Extensions []group   `xml:"extensions>extension"`
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := xml.Unmarshal(data, &file); err != nil {
		return nil, err
	}

	r := &registry{types: map[string]typeDef{}, commands: map[string]command{}, constants: map[string]constant{}}
	for _, t := range file.Types {
		if !t.isForOtherAPI() {
			t.Members = slices.DeleteFunc(t.Members, declaration.isForOtherAPI)
			r.types[t.NameAttr+t.Name] = t
		}
	}
	for _, c := range file.Commands {
		if !c.isForOtherAPI() {
			c.Params = slices.DeleteFunc(c.Params, declaration.isForOtherAPI)
			r.commands[c.Name+c.Proto.Name] = c
		}
	}
	for _, g := range slices.Concat(file.Enums, file.Features, file.Extensions) {
		for _, c := range g.Constants {
			c.Enum = g.Name
			r.addConstant(c)
		}
		for _, c := range g.Added {
			if c.Extension == 0 {
				c.Extension, _ = strconv.Atoi(g.Number) // the default is the enclosing extension
			}
			r.addConstant(c)
		}
	}
	return r, nil
}

// addConstant records c, unless it is only a reference to a constant that is defined elsewhere.
func (r *registry) addConstant(c constant) {
	if !c.isForOtherAPI() && (c.Alias != "" || c.literal() != "") {
		r.constants[c.Name] = c
	}
}
