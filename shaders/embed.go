// Package shaders embeds Brume's GLSL, so that spirv/gen can resolve includes of it in a user's shaders.
package shaders

import "embed"

// Files holds every shader, at its path relative to this directory.
//
//go:embed */*
var Files embed.FS
