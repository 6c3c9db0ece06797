tensorscope_module(sound model)
tensorscope_sources(sound SoundLibraries.cpp)

pkg_check_modules(SOUND REQUIRED IMPORTED_TARGET alsa sndfile)
target_link_libraries(sound PRIVATE PkgConfig::SOUND)
