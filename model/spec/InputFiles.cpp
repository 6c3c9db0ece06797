#include "model/spec/InputFiles.h"

#include "model/core/Numbers.h"
#include "model/core/Paths.h"
#include "model/tensor/Sources.h"

namespace tensorscope {
namespace {

bool isSideOfComparison(const Workspace& workspace, const QString& source)
{
    const auto compare = workspace.specs.find(pageName::compare);
    if (compare == workspace.specs.end())
        return false;
    return std::ranges::any_of(compare->second, [&](const auto& setting) {
        return (setting.first == u"a" || setting.first == u"b") && setting.second.value(0) == source;
    });
}

} // namespace

Tensor feedNumbers(const QString& text)
{
    const QString list = text.toLower().replace("true", "1").replace("false", "0");
    std::vector<double> numbers = readNumberList(list);
    const Shape shape = numbers.size() == 1 ? Shape() : Shape{std::ssize(numbers)};
    // A double would round a large id.
    std::vector<std::int64_t> integers;
    for (const QString& item : list.split(',')) {
        if (const std::optional<std::int64_t> integer = parseInteger(item))
            integers.push_back(*integer);
    }
    return integers.size() == numbers.size() ? memoryTensor(shape, std::move(integers))
                                             : memoryTensor(shape, std::move(numbers));
}

Settings withInputFiles(Settings settings, const std::function<QString(const QString&)>& replacement)
{
    for (auto& [name, items] : settings) {
        for (QString& item : items) {
            const QString value = item.section('=', 1);
            if (name == u"input" && !item.isEmpty())
                item = replacement(item);
            else if (name == u"feed" && !value.isEmpty() && !attempt([&] { feedNumbers(value); }))
                item = item.section('=', 0, 0) + '=' + replacement(value);
        }
    }
    return settings;
}

QStringList inputFilesOf(const Settings& settings)
{
    QStringList files;
    withInputFiles(settings, [&](const QString& file) { return files.emplace_back(file); });
    return files;
}

std::vector<SourceSpec> inputSpecs(const Workspace& workspace)
{
    std::vector<SourceSpec> specs;
    for (const auto& [source, settings] : workspace.activations) {
        for (const QString& file : inputFilesOf(settings)) {
            if (isAbsolutePath(file) && std::ranges::count(specs, file, &SourceSpec::name) == 0)
                specs.push_back({.name = file, .path = file});
        }
    }
    return specs;
}

void moveInputToModels(Workspace& workspace)
{
    const auto tensor = workspace.specs.find(pageName::tensor);
    if (tensor == workspace.specs.end())
        return;
    Settings moved;
    for (const char* const name : {"input", "layer", "scaling", "feed"})
        moved.insert(tensor->second.extract(name));
    if (tensor->second.empty())
        workspace.specs.erase(tensor);
    if (!moved.contains("input"))
        return;

    const QStringList files = inputFilesOf(moved);
    const QString name = moved["input"].value(0);
    const auto input = std::ranges::find(workspace.sources, name, &SourceSpec::name);
    // Pasted text and a raw dump cannot be read from a path alone.
    if (input != workspace.sources.end() && !input->path.isEmpty() && !input->raw) {
        moved = withInputFiles(moved, [&](const QString& file) { return file == name ? input->path : file; });
        if (workspace.selection.source != name && !isSideOfComparison(workspace, name))
            workspace.closeSource(name);
    }
    for (const SourceSpec& source : workspace.sources) {
        if (!files.contains(source.name))
            workspace.activations[source.name] = moved;
    }
}

} // namespace tensorscope
