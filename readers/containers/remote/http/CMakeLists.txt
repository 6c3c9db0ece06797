tensorscope_sources(readers
    AwsSettings.cpp
    AwsSignature.cpp
    Http.cpp
    RangedFiles.cpp
    S3Listing.cpp
    S3Store.cpp
    WebStore.cpp
)

add_subdirectory(curl)
