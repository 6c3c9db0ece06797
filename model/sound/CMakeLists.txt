tensorscope_sources(model
    Sound.cpp
)
add_subdirectory(alsa)
