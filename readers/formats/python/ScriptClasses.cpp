#include "readers/formats/python/ScriptClasses.h"

#include "model/core/Limits.h"
#include "readers/containers/zip/ZipArchive.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

using ClassesByName = QHash<QString, ScriptClass>;

/// A module's class begins with `__parameters__ = ["weight", "bias", ]`, and then the same for its buffers.
ClassesByName classesIn(const QString& source)
{
    static const QRegularExpression declaration(R"(^class (\w+)|^ +__(parameters|buffers)__ = \[(.*))",
                                                QRegularExpression::MultilineOption);
    static const QRegularExpression quoted(R"re("([^"]*)")re");
    ClassesByName classes;
    ScriptClass* current = nullptr;
    for (const QRegularExpressionMatch& line : declaration.globalMatch(source)) {
        if (line.hasCaptured(1))
            current = &classes[line.captured(1)];
        if (line.hasCaptured(1) || !current)
            continue;
        QSet<QString> names;
        for (const QRegularExpressionMatch& name : quoted.globalMatch(line.captured(3)))
            names.insert(name.captured(1));
        if (line.captured(2) == u"parameters")
            *current = {names, std::nullopt};
        else
            current->buffers = names;
    }
    return classes;
}

} // namespace

ScriptClassLookup scriptClasses(const ZipArchive& archive, const QString& folder)
{
    return [&archive, folder, files = QHash<QString, ClassesByName>(),
            bytesLeft = limits::headerBytes](const QString& type) mutable -> std::optional<ScriptClass> {
        const QString path = folder + type.section('.', 0, -2).replace('.', '/') + ".py";
        const ZipEntry* entry = archive.find(path);
        if (entry && !files.contains(path)) {
            files.insert(path, classesIn(QString::fromUtf8(archive.read(*entry, bytesLeft))));
            bytesLeft -= entry->size;
        }
        const ClassesByName classes = files.value(path);
        const auto found = classes.find(type.section('.', -1));
        return found == classes.end() ? std::nullopt : std::optional(*found);
    };
}

} // namespace tensorscope
