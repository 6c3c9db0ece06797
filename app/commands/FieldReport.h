#pragma once

#include "app/cli/Console.h"
#include "app/cli/JsonWriter.h"
#include "model/nerf/LoadedField.h"

// What `density` and `render` say of the field that they found.
namespace tensorscope {

void warnOfField(Console& console, const nerf::LoadedField& loadedField);
void printField(Console& console, const nerf::LoadedField& loadedField);
void writeFieldMembers(JsonWriter& json, const nerf::LoadedField& loadedField);

} // namespace tensorscope
