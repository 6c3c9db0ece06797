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
}
// NOLINTEND(bugprone-reserved-identifier)
