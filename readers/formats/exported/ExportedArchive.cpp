#include "readers/formats/exported/ExportedArchive.h"

#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/exported/ProgramGraph.h"
#include "readers/formats/exported/Schema.h"
#include "readers/formats/python/TorchFile.h"
#include "readers/formats/python/TorchTensor.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <span>

// Since PyTorch 2.9 a JSON file lists the weights, and each storage is an entry. In 2.8 they are one
// `torch.save` file in the same folder, and before that the archive has no folders at all.
namespace tensorscope {
namespace {

using namespace exported;

constexpr QStringView flatProgramName = u"serialized_exported_program.json";

bool isExportedArchive(const Probe& probe)
{
    // A cut-off archive has no directory, so its first entry must tell.
    const QString first = firstZipEntryName(probe.head);
    if (first == flatProgramName
        || matchesAnyPattern(first, {"*/models/model.json", "*/data/weights/*", "*/data/constants/*"}))
        return true;
    if (first.isEmpty() || !probe.path().endsWith(u".pt2"))
        return false;
    return std::ranges::any_of(ZipArchive(probe.bytes).entries(), [](const ZipEntry& entry) {
        return entry.name == flatProgramName || entry.name.endsWith(u"/archive_format");
    });
}

class ArchiveScan {
public:
    ArchiveScan(const ByteRange& bytes, Task task)
        : m_archive(std::make_shared<const ZipArchive>(bytes))
        , m_task(std::move(task))
    {
    }

    Catalog run()
    {
        const ZipEntry program = programEntry();
        addPayload(program, "weights", "serialized_state_dict");
        assignRoles(m_catalog, {QString()});
        const std::size_t firstConstant = m_catalog.tensors.size();
        addPayload(program, "constants", "serialized_constants");
        for (TensorEntry& entry : std::span(m_catalog.tensors).subspan(firstConstant)) {
            entry.role = Role::Other;
            entry.storage.prepend("constants/");
        }

        m_catalog.axisOrder = AxisOrder::ChannelsFirst;
        m_catalog.model = GraphSource([archive = m_archive, program](const Catalog& catalog,
                                                                     const Task& task) {
            Result<Graph> graph = attemptParsing([&] {
                return graphOf(readProgram(archive->read(program, limits::headerBytes), task), catalog, task);
            });
            if (graph)
                return std::move(*graph);
            if (graph.error().kind() == Error::Kind::Changed)
                throw Error(graph.error());
            return Graph{.refusal = Text::tr("its program cannot be read: %1").arg(graph.error().cause())};
        });
        return std::move(m_catalog);
    }

private:
    /// `torch.export.save` writes one program, called `model`; a package may hold several.
    ZipEntry programEntry()
    {
        std::vector<ZipEntry> programs;
        for (const ZipEntry& entry : m_archive->entries()) {
            if (entry.name == flatProgramName || matchesPattern(entry.name.section('/', 1), "models/*.json"))
                programs.push_back(entry);
        }
        if (programs.empty())
            throw Error(
                Text::tr("it holds no exported program. What AOTInductor compiles cannot be read: save "
                         "the program with torch.export.save"));
        std::ranges::stable_partition(
            programs, [](const ZipEntry& entry) { return entry.name.endsWith(u"/model.json"); });
        for (const ZipEntry& other : std::span(programs).subspan(1))
            noteProblem(m_catalog, Error(Text::tr("the further program \"%1\" is left out").arg(other.name)));
        return programs.front();
    }

    void addPayload(const ZipEntry& program, const QString& kind, const QString& flatName)
    {
        const QString folder = program.name.section('/', 0, 0) + "/data/" + kind + '/';
        const QString model = program.name.section('/', -1).chopped(5);
        const Result<void> added = attemptParsing([&] {
            if (const ZipEntry* config = m_archive->find(folder + model + '_' + kind + "_config.json"))
                return addListed(*config, folder);
            for (const QString& name : {folder + model + ".pt", flatName + ".pt", flatName + ".json"}) {
                if (const ZipEntry* pickled = m_archive->find(name))
                    return addPickled(*pickled);
            }
            throw Error(Text::tr("they are missing from the file"));
        });
        if (!added)
            noteProblem(m_catalog,
                        Error(Text::tr("its %1 are left out: %2").arg(kind, added.error().cause())));
    }

    void addListed(const ZipEntry& configEntry, const QString& folder)
    {
        const Json whole = parseJson(m_archive->read(configEntry, limits::headerBytes));
        const Json& config = member(whole, "config");
        if (!config.is_object())
            throw Error(Text::tr("\"%1\" is damaged").arg(configEntry.name));

        // Storages are numbered in the model's order, which the parsed object has lost.
        std::multimap<QString, std::pair<QString, const Json*>, NaturalOrder> byStorage;
        for (const auto& [name, payload] : config.items())
            byStorage.insert(
                {textOf(member(payload, "path_name")), {QString::fromStdString(name), &payload}});

        const ZipEntry* order = m_archive->find(folder.section('/', 0, 0) + "/byteorder");
        const bool isBig = order && m_archive->read(*order, limits::mebibyte) == "big";
        const StorageLookup storages =
            zipStorages(*m_archive, folder, isBig ? std::endian::big : std::endian::little);
        for (const auto& [key, item] : byStorage) {
            m_task.throwIfStopped();
            const Result<void> added = attempt([&] { addListedTensor(item.first, *item.second, storages); });
            if (!added)
                noteTensorProblem(m_catalog, item.first, added.error());
        }
    }

    void addListedTensor(const QString& name, const Json& payload, const StorageLookup& storages)
    {
        const Json& description = member(payload, "tensor_meta");
        if (description.is_null())
            throw Error(Text::tr("it is an object of a C++ class, and no tensor"));
        const ValueMeta meta = valueMetaOf(description);
        if (!meta.dtype)
            throw Error(Text::tr("its dtype is not supported"));

        const QString key = textOf(member(payload, "path_name"));
        const Tensor tensor = tensorOrUnreadable(m_catalog, name, *meta.dtype, meta.shape, [&] {
            const TorchStorage storage = storages(key);
            if (member(payload, "use_pickle") == true) {
                const TorchFile file(storage.bytes, m_task);
                return file.tensor(file.root());
            }
            if (!meta.isStrided)
                throw Error(Text::tr("a sparse tensor is not supported"));
            const std::int64_t skipped = elementCount(meta.shape) > 0 ? elementCount({meta.offset}) : 0;
            const ByteRange bytes = storage.bytes.from(skipped * elementSize(*meta.dtype));
            return withChecksum(stridedTensor(*meta.dtype, meta.shape, meta.strides, bytes, storage.order),
                                storage.check);
        });
        const bool isTrained =
            member(payload, "is_param") == true && member(description, "requires_grad") == true;
        m_catalog.tensors.push_back({.name = name,
                                     .tensor = tensor,
                                     .role = isTrained ? Role::Trainable : Role::NonTrainable,
                                     .storage = key + '+' + QString::number(meta.offset)
                                              + shapeText(meta.shape) + shapeText(meta.strides)});
    }

    void addPickled(const ZipEntry& entry)
    {
        if (entry.size == 0)
            return;
        const TorchFile file(m_archive->open(entry), m_task);
        if (!file.root().object())
            throw Error(Text::tr("\"%1\" is damaged").arg(entry.name));
        for (const auto& item : file.root().object()->entries) {
            const QString name = item.first->text();
            const Result<void> added = attempt([&] {
                const pickle::Object* object = item.second->object();
                if (!object || !isTorchTensor(*object))
                    throw Error(Text::tr("it is no dense tensor"));
                addTorchTensor(m_catalog, name, *object, file.storages());
                m_catalog.tensors.back().role = requiresGrad(*object) ? Role::Trainable : Role::NonTrainable;
            });
            if (!added)
                noteTensorProblem(m_catalog, name, added.error());
        }
    }

    std::shared_ptr<const ZipArchive> m_archive;
    Task m_task;
    Catalog m_catalog;
};

} // namespace

Format exportedProgramFormat()
{
    return {
        .name = Text::tr("PyTorch exported program"),
        .globs = {"*.pt2"},
        .recognises = isExportedArchive,
        .scan = [](const Probe& probe, const Task& task) { return ArchiveScan(probe.bytes, task).run(); }};
}

} // namespace tensorscope
