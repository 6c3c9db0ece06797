// Settings that the sanitizers ask the program for, so that a test runs alike however it is started.

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

/// Qt and Mesa are not built with the sanitizer, so their locks are invisible and their own accesses are left
/// out.
[[gnu::visibility("default")]] const char* __tsan_default_options()
{
    return "ignore_noninstrumented_modules=1:halt_on_error=1";
}

[[gnu::visibility("default")]] const char* __ubsan_default_options()
{
    return "print_stacktrace=1";
}

/// The connection to the desktop's bus is never closed.
[[gnu::visibility("default")]] const char* __lsan_default_suppressions()
{
    return "leak:libdbus-1.so";
}

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if __has_feature(address_sanitizer)
/// Mesa's driver keeps a few blocks in its globals, which would count as leaks once it is unloaded.
[[gnu::visibility("default")]] int dlclose(void*)
{
    return 0;
}
#endif
}
// NOLINTEND(bugprone-reserved-identifier)
