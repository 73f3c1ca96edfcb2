package main

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// errVersionPrinted ends parsing successfully. kong.VersionFlag would exit the process instead.
var errVersionPrinted = errors.New("the version was printed")

type versionFlag bool

// BeforeReset is the hook that kong calls before it validates the other arguments.
func (versionFlag) BeforeReset(parser *kong.Kong) error {
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	fmt.Fprintf(parser.Stdout, "brume %s %s %s/%s\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return errVersionPrinted
}
