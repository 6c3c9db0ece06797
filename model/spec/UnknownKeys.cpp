#include "model/spec/UnknownKeys.h"

#include "model/spec/RawOptions.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <ranges>

namespace tensorscope {

QStringList namesOf(const Fields& fields)
{
    QStringList names;
    std::ranges::transform(fields, std::back_inserter(names), &Field::name);
    return names;
}

std::vector<Error> unknownKeys(const QByteArray& json, const Workspace& workspace, const SettingNames& specs,
                               const QStringList& activationNames)
{
    constexpr std::size_t mostNamed = 20;
    std::vector<Error> unknown;
    const auto check = [&](const QString& what, const QStringList& keys, const QStringList& known) {
        for (const QString& key : keys) {
            if (known.contains(key) || unknown.size() >= mostNamed)
                continue;
            if (const Error error = unknownName(what, key, known); std::ranges::count(unknown, error) == 0)
                unknown.push_back(error);
        }
    };
    const auto checkObject = [&](const QString& owner, const QJsonValue& value, const QStringList& known) {
        check(Text::tr("%1 key").arg(owner), value.toObject().keys(), known);
    };

    const QJsonObject root = QJsonDocument::fromJson(json).object();
    checkObject("workspace", root,
                {"format", "version", "sources", "page", "pinned_page", "last_shown", "cursor",
                 "cursor_counts", "selection", "runs", "specs"});
    checkObject("selection", root["selection"], {"source", "run", "part", "name"});
    for (const QJsonValue source : root["sources"].toArray()) {
        checkObject("source", source, {"name", "path", "text", "raw", "activations", "old_names"});
        checkObject("raw", source["raw"], namesOf(RawOptions().fields()));
        checkObject("activations", source["activations"], activationNames);
    }
    for (const QJsonValue run : root["runs"].toArray()) {
        checkObject("run", run, {"source", "run", "color", "chosen_color", "label", "hidden", "curves"});
        checkObject("curves", run["curves"], {"source", "run"});
    }

    // These are taken as they were read, once what older versions wrote has found its present place.
    QStringList specKeys;
    std::ranges::copy(specs | std::views::keys, std::back_inserter(specKeys));
    for (const auto& [key, settings] : workspace.specs) {
        // A spec that is kept for each of several things has that thing's name after a colon.
        const QString kind = key.section(':', 0, 0);
        check(Text::tr("spec"), {kind}, specKeys);
        if (!specs.contains(kind))
            continue;
        for (const auto& [name, items] : settings)
            check(Text::tr("%1 setting").arg(kind), {name}, specs.at(kind));
    }
    return unknown;
}

} // namespace tensorscope
