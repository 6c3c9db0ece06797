#include "model/spec/WorkspaceJson.h"

#include "model/core/Paths.h"
#include "model/plot/RunPalette.h"
#include "model/spec/InputFiles.h"
#include "model/spec/RawOptions.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tensorscope {
namespace {

constexpr auto formatName = "tensorscope-workspace";

Error damagedWorkspace(const QString& detail)
{
    return Error(Text::tr("the workspace is damaged: %1").arg(detail));
}

/// An absent member is an empty one of its type.
QJsonValue typedMember(const QJsonObject& object, const QString& name, QJsonValue::Type type)
{
    QJsonValue value = object[name];
    if (!value.isUndefined() && !value.isNull() && value.type() != type)
        throw damagedWorkspace(Text::tr("\"%1\" has the wrong type").arg(name));
    return value;
}

QString textMember(const QJsonObject& object, const QString& name)
{
    return typedMember(object, name, QJsonValue::String).toString();
}

QJsonObject objectMember(const QJsonObject& object, const QString& name)
{
    return typedMember(object, name, QJsonValue::Object).toObject();
}

QJsonObject settingsToJson(const Settings& settings)
{
    QJsonObject object;
    for (const auto& [name, items] : settings) {
        if (items.size() != 1)
            object[name] = QJsonArray::fromStringList(items);
        else
            object[name] = items.front().isEmpty() ? QJsonValue(true) : QJsonValue(items.front());
    }
    return object;
}

Settings settingsFromJson(const QJsonObject& object)
{
    Settings settings;
    for (auto member = object.begin(); member != object.end(); ++member) {
        const QJsonValue value = member.value();
        if (value.isObject())
            throw damagedWorkspace(Text::tr("\"%1\" has the wrong type").arg(member.key()));
        if (value.isBool())
            settings[member.key()] = value.toBool() ? QStringList{QString()} : QStringList();
        else
            settings[member.key()] = value.isArray() ? value.toVariant().toStringList()
                                                     : QStringList{value.toVariant().toString()};
    }
    return settings;
}

const std::map<QString, StepScale>& scalesByName()
{
    static const std::map<QString, StepScale> scales{{"iterations", {StepUnit::Iterations, 0}},
                                                     {"epochs from 0", {StepUnit::Epochs, 1}},
                                                     {"epochs from 1", {StepUnit::Epochs, 0}}};
    return scales;
}

QJsonValue scaleToJson(const std::optional<StepScale>& scale)
{
    const auto found = std::ranges::find(scalesByName(), scale,
                                         [](const auto& named) { return std::optional(named.second); });
    return found == scalesByName().end() ? QJsonValue() : found->first;
}

std::optional<StepScale> scaleFromJson(const QString& name)
{
    const auto found = scalesByName().find(name);
    return found == scalesByName().end() ? std::nullopt : std::optional(found->second);
}

QJsonObject runToJson(const RunAddress& run)
{
    return {{"source", run.source}, {"run", run.run}};
}

RunAddress runFromJson(const QJsonObject& object)
{
    return {textMember(object, "source"), textMember(object, "run")};
}

QJsonObject addressToJson(const TensorAddress& address)
{
    QJsonObject object = runToJson(address.runAddress());
    object["part"] = address.part;
    object["name"] = address.name;
    return object;
}

TensorAddress addressFromJson(const QJsonObject& object)
{
    const RunAddress run = runFromJson(object);
    return {run.source, run.run, textMember(object, "part"), textMember(object, "name")};
}

/// The folders around a workspace: as its path spells it, and where the file really lies.
struct WorkspaceFolder {
    explicit WorkspaceFolder(const QString& file)
        : spelled(folderOf(absolutePath(file)))
        , real(folderOf(realPath(absolutePath(file))))
    {
    }

    QString resolve(const QString& path) const
    {
        if (isAbsolutePath(path))
            return absolutePath(path);
        // The user's spelling is kept where it is right, so that the same file is not opened twice.
        return absolutePath((realPath(spelled) == real ? spelled : real) + '/' + path);
    }

    QString relativePath(const QString& path) const
    {
        if (isRemotePath(path) || path.split('/').contains(u".."))
            return path;
        const auto place = [](const QString& of) {
            return childPath(realPath(folderOf(of)), fileNameOf(of));
        };
        const QString plain = QDir(spelled).relativeFilePath(path);
        return place(resolve(plain)) == place(path) ? plain : QDir(real).relativeFilePath(place(path));
    }

    /// Version 1 was written as if there were no links, and some of its paths lead nowhere with them.
    QString resolveVersionOne(const QString& path) const
    {
        const QString followed = resolve(path);
        const QString plain = QDir::cleanPath(path.startsWith('/') ? path : spelled + '/' + path);
        const bool isFollowed = pathExists(followed) || pathExists(followed + ".index");
        return !isFollowed && (pathExists(plain) || pathExists(plain + ".index")) ? plain : followed;
    }

    QString spelled;
    QString real;
};

bool namesSource(const Workspace& workspace, const QString& text)
{
    return std::ranges::count(workspace.sources, text, &SourceSpec::name) > 0;
}

QJsonObject activationsToJson(const Settings& settings, const Workspace& workspace,
                              const WorkspaceFolder& folder)
{
    return settingsToJson(withInputFiles(settings, [&](const QString& file) {
        if (!isAbsolutePath(file))
            return file;
        const QString path = folder.relativePath(file);
        return namesSource(workspace, path) ? "./" + path : path;
    }));
}

void readActivations(const QJsonArray& sources, const WorkspaceFolder& folder, Workspace& workspace)
{
    const auto resolved = [&](const QString& file) {
        return namesSource(workspace, file) ? file : folder.resolve(file);
    };
    for (const auto& item : sources) {
        const QJsonObject source = item.toObject();
        if (const Settings settings = settingsFromJson(objectMember(source, "activations"));
            !settings.empty())
            workspace.activations[textMember(source, "name")] = withInputFiles(settings, resolved);
    }
}

QJsonArray sourcesToJson(const Workspace& workspace, const WorkspaceFolder& folder)
{
    QJsonArray array;
    for (const SourceSpec& source : workspace.sources) {
        QJsonObject object{{"name", source.name}};
        if (workspace.sourcesWithOldNames.contains(source.name))
            object["old_names"] = true;
        if (source.path.isEmpty())
            object["text"] = source.text;
        else
            object["path"] = folder.relativePath(source.path);
        if (source.raw)
            object["raw"] = settingsToJson(settingsOf(RawOptions::of(source.raw)));
        if (const auto found = workspace.activations.find(source.name); found != workspace.activations.end())
            object["activations"] = activationsToJson(found->second, workspace, folder);
        array << object;
    }
    return array;
}

void readSources(const QJsonArray& array, const WorkspaceFolder& folder, int version, Workspace& workspace)
{
    std::vector<SourceSpec>& sources = workspace.sources;
    for (const auto& item : array) {
        const QJsonObject object = item.toObject();
        SourceSpec source{.name = textMember(object, "name"), .text = textMember(object, "text")};
        if (source.name.isEmpty() || source.name != unusedSourceName(source.name, sources))
            throw damagedWorkspace(Text::tr("every source needs a name of its own"));
        if (object.contains("path")) {
            const QString path = textMember(object, "path");
            source.path = version == 1 ? folder.resolveVersionOne(path) : folder.resolve(path);
        }
        source.raw = specFrom<RawOptions>(settingsFromJson(objectMember(object, "raw"))).layout();
        if (version == 1 || object["old_names"].toBool())
            workspace.sourcesWithOldNames << source.name;
        sources.push_back(std::move(source));
    }
}

QJsonArray runsToJson(const Workspace& workspace)
{
    std::map<RunAddress, QJsonObject> runs;
    const auto entryOf = [&](const RunAddress& run) -> QJsonObject& {
        return runs.try_emplace(run, runToJson(run)).first->second;
    };
    for (const auto& [run, color] : workspace.runColors)
        entryOf(run)["color"] = color;
    for (const auto& [run, color] : workspace.chosenColors)
        entryOf(run)["chosen_color"] = colorText(color);
    for (const auto& [run, label] : workspace.runLabels)
        entryOf(run)["label"] = label;
    for (const RunAddress& run : workspace.hiddenRuns)
        entryOf(run)["hidden"] = true;
    for (const auto& [run, curves] : workspace.curveLinks)
        entryOf(run)["curves"] = runToJson(curves);

    QJsonArray array;
    for (const auto& [run, object] : runs)
        array << object;
    return array;
}

void readRuns(const QJsonArray& array, Workspace& workspace)
{
    constexpr int mostColors = firstExactColor / 2;
    for (const auto& item : array) {
        const QJsonObject object = item.toObject();
        const RunAddress run = runFromJson(object);
        if (object.contains("color"))
            workspace.runColors[run] =
                std::clamp(typedMember(object, "color", QJsonValue::Double).toInt(), 0, mostColors);
        if (object.contains("chosen_color"))
            workspace.chosenColors[run] = readColor(textMember(object, "chosen_color"));
        if (const QString label = textMember(object, "label"); !label.isEmpty())
            workspace.runLabels[run] = label;
        if (typedMember(object, "hidden", QJsonValue::Bool).toBool())
            workspace.hiddenRuns.insert(run);
        if (object.contains("curves"))
            workspace.curveLinks[run] = runFromJson(objectMember(object, "curves"));
    }
}

QJsonObject checkedRoot(const QByteArray& json)
{
    QJsonParseError error{};
    QJsonObject root = QJsonDocument::fromJson(json, &error).object();
    if (error.error != QJsonParseError::NoError)
        throw damagedWorkspace(Text::tr("%1 at byte %2").arg(error.errorString()).arg(error.offset));
    if (root["format"] != formatName)
        throw Error(Text::tr("it is no Tensorscope workspace"));
    const double version = root["version"].toDouble();
    if (version > workspaceVersion) {
        const QString cause = Text::tr(
            "the workspace is of version %1, and this Tensorscope reads up to %2; open it with a newer one");
        throw Error(cause.arg(version).arg(workspaceVersion));
    }
    if (version < 1)
        throw damagedWorkspace(Text::tr("it has no version"));
    return root;
}

} // namespace

QByteArray workspaceToJson(const Workspace& workspace, const QString& file)
{
    QJsonObject lastShown;
    for (const auto& [page, address] : workspace.lastShown)
        lastShown[page] = addressToJson(address);
    QJsonObject specs;
    for (const auto& [key, settings] : workspace.specs)
        specs[key] = settingsToJson(settings);

    return QJsonDocument(
               QJsonObject{
                   {"format", formatName},
                   {"version", workspaceVersion},
                   {"sources", sourcesToJson(workspace, WorkspaceFolder(file))},
                   {"page", workspace.page},
                   {"pinned_page", workspace.pinnedPage},
                   {"cursor", workspace.cursor ? QJsonValue(qint64(workspace.cursor->step)) : QJsonValue()},
                   {"cursor_counts", scaleToJson(workspace.cursor ? workspace.cursor->scale : std::nullopt)},
                   {"selection", addressToJson(workspace.selection)},
                   {"last_shown", lastShown},
                   {"runs", runsToJson(workspace)},
                   {"specs", specs},
               })
        .toJson();
}

Workspace workspaceFromJson(const QByteArray& json, const QString& file)
{
    const QJsonObject root = checkedRoot(json);
    Workspace workspace;
    const QJsonArray sources = typedMember(root, "sources", QJsonValue::Array).toArray();
    const WorkspaceFolder folder(file);
    readSources(sources, folder, root["version"].toInt(), workspace);
    readActivations(sources, folder, workspace);
    if (root.contains("page"))
        workspace.page = textMember(root, "page");
    if (const QJsonValue cursor = typedMember(root, "cursor", QJsonValue::Double); cursor.isDouble())
        workspace.cursor = {cursor.toInteger(), scaleFromJson(textMember(root, "cursor_counts"))};

    workspace.pinnedPage = textMember(root, "pinned_page");
    workspace.selection = addressFromJson(objectMember(root, "selection"));
    const QJsonObject lastShown = objectMember(root, "last_shown");
    for (const QString& page : lastShown.keys())
        workspace.lastShown[page] = addressFromJson(objectMember(lastShown, page));
    readRuns(typedMember(root, "runs", QJsonValue::Array).toArray(), workspace);

    const QJsonObject specs = objectMember(root, "specs");
    for (const QString& key : specs.keys())
        workspace.specs[key] = settingsFromJson(objectMember(specs, key));
    moveInputToModels(workspace);
    return workspace;
}

} // namespace tensorscope
