# The targets are part of every build, so that tests replay them. Only the fuzz preset links libFuzzer.
add_library(fuzz_targets STATIC)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(fuzz_targets PUBLIC readers test_support PRIVATE tensorflow_messages nlohmann_json::nlohmann_json)
if(NOT TENSORSCOPE_SANITIZE)
    target_compile_options(fuzz_targets PRIVATE -O0)
endif()
tensorscope_sources(fuzz_targets
    Exercise.cpp
    ExportedTargets.cpp
    JsonEdits.cpp
    HuggingFaceTargets.cpp
    FieldTargets.cpp
    KerasTarget.cpp
    OnnxTarget.cpp
    RemoteTargets.cpp
    ShardedTargets.cpp
    SweepTargets.cpp
    Targets.cpp
    TensorFlowTargets.cpp
    TrackerTargets.cpp
    ALONE EntryPoints.cpp
)

target_link_libraries(readers_tests PRIVATE fuzz_targets)
tensorscope_suites(readers_tests FuzzTargetsTest.cpp)

if(TENSORSCOPE_SANITIZE MATCHES fuzzer)
    add_executable(fuzzer EntryPoints.cpp)
    target_link_libraries(fuzzer PRIVATE fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
