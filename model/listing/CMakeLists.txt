tensorscope_sources(model Listing.cpp)
