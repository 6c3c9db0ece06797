set(generated_folder ${PROJECT_BINARY_DIR}/generated/readers/formats/tflite)
add_custom_command(OUTPUT ${generated_folder}/tflite_generated.h
    COMMAND ${FLATC_PROGRAM} --cpp --scoped-enums -o ${generated_folder} ${CMAKE_CURRENT_SOURCE_DIR}/tflite.fbs
    DEPENDS tflite.fbs)

# Reading needs only the library's headers.
add_library(tflite_schema INTERFACE ${generated_folder}/tflite_generated.h)
target_include_directories(tflite_schema SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(readers PRIVATE tflite_schema)

tensorscope_sources(readers
    Tflite.cpp
    TfliteOutline.cpp
    TfliteTensor.cpp
)
