#include "app/commands/FieldReport.h"

namespace tensorscope {

void warnOfField(Console& console, const nerf::LoadedField& loadedField)
{
    for (const QString& warning : loadedField.warnings)
        console.warn(Error(warning, loadedField.path));
}

void printField(Console& console, const nerf::LoadedField& loadedField)
{
    console.print(printable(loadedField.title));
    console.print(printable(Text::tr("found    %1").arg(loadedField.recognised.join(", "))));
    if (!loadedField.assumed.isEmpty())
        console.print(printable(Text::tr("assumed  %1").arg(loadedField.assumed.join(", "))));
}

void writeFieldMembers(JsonWriter& json, const nerf::LoadedField& loadedField)
{
    json.member("path", loadedField.path);
    json.member("step", loadedField.step);
    json.member("found", loadedField.recognised);
    json.member("assumed", loadedField.assumed);
}

} // namespace tensorscope
