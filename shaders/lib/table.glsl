// TABLE(binding, Type, name) declares a read-only array of structs, and `Type nameAt(uint index)`.
// Go fills it with Graph.UploadTexels or Graph.UploadNoCopy.
// The struct's size must be a multiple of 16 bytes.
//
// It is a texel buffer: a GPU reads one as fast as a storage buffer, and a software driver several
// times as fast. The generator compiles twice, first to learn the layout and then with a reader for it.
#ifndef TABLE_GLSL
#define TABLE_GLSL

#ifdef TABLES_AS_TEXELS
#define TABLE(bindingIndex, Type, name)                                          \
    layout(binding = bindingIndex, rgba32ui) uniform readonly uimageBuffer name; \
    Type name##At(uint index) { Type##_FROM_TEXELS(name, int(index)) }
#else
#define TABLE(bindingIndex, Type, name)                                            \
    layout(binding = bindingIndex) readonly buffer TableOf##name { Type name[]; }; \
    Type name##At(uint index) { return name[index]; }
#endif

#endif
