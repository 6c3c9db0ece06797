// Reading a log fills fresh memory as fast as it can be had. With jemalloc's huge pages that takes far fewer
// page faults and address lookups; its background thread gives the memory of a closed source back.
#include <jemalloc/jemalloc.h>

[[gnu::visibility("default")]] const char* malloc_conf =
    "thp:always,background_thread:true,dirty_decay_ms:2000";
