#include "readers/formats/weights/EncodedWeights.h"

#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"
#include "readers/formats/weights/PackedWeight.h"
#include "readers/formats/weights/ScaledWeight.h"
#include "readers/formats/weights/UnreadableTensors.h"

namespace tensorscope {
namespace {

bool isFloat8(DType dtype)
{
    return !isInteger(dtype) && elementBits(dtype) == 8;
}

bool mayBeEncoded(const TensorEntry& entry)
{
    const DType dtype = entry.tensor.dtype();
    return isInteger(dtype) || isFloat8(dtype);
}

class WeightDecoder {
public:
    WeightDecoder(Catalog& catalog, const Location& file)
        : m_catalog(catalog)
        , m_file(file)
        , m_isIncomplete(!catalog.problems.empty())
    {
        for (TensorEntry& entry : catalog.tensors)
            m_byName.insert(entry.name, &entry);
    }

    void run(const Task& task)
    {
        for (TensorEntry& entry : m_catalog.tensors) {
            task.throwIfStopped();
            if (!mayBeEncoded(entry))
                continue;
            if (entry.name == u"qweight" || entry.name.endsWith(u".qweight"))
                unpack(entry);
            else if (isFloat8(entry.tensor.dtype()) || entry.tensor.dtype() == DType::Int8)
                scale(entry);
            noteOtherPacking(entry);
        }
        if (m_hasScaled)
            setActivationScalesApart();
        insertUnpacked();
    }

private:
    /// Most models need none, so it is read at the first sign of an encoding.
    const Result<QuantizationConfig>& config()
    {
        if (!m_config)
            m_config = attemptParsing([&] { return readQuantizationConfig(m_file); });
        return *m_config;
    }

    const QuantizationConfig& requiredConfig()
    {
        if (!config()) {
            throw Error(Text::tr("%1 says how it is encoded, but %2")
                            .arg(fileNameOf(config().error().path()), config().error().cause()));
        }
        return *config();
    }

    std::optional<Tensor> tensorNamed(const QString& name) const
    {
        const TensorEntry* entry = m_byName.value(name);
        return entry ? std::optional(entry->tensor) : std::nullopt;
    }

    /// The parts of a weight that has no values are compared as they are stored.
    void setApart(const QString& prefix, std::initializer_list<const char*> endings, bool isDecoded)
    {
        for (const char* ending : endings) {
            if (TensorEntry* entry = m_byName.value(prefix + ending))
                entry->role = isDecoded ? Role::Encoding : Role::Other;
        }
    }

    Tensor refused(const QString& name, const Shape& shape, const Error& reason)
    {
        noteTensorProblem(m_catalog, name, reason);
        const QString cause = Text::tr("\"%1\" cannot be read: %2").arg(name, reason.cause());
        return unreadableTensor(DType::Float32, shape, Error(cause, m_file.path()));
    }

    void scale(TensorEntry& entry)
    {
        // Despite its name, `_scale_inv` multiplies too.
        std::optional<Tensor> scales = tensorNamed(entry.name + "_scale_inv");
        scales = scales ? scales : tensorNamed(entry.name + "_scale");
        const Tensor stored = entry.tensor;
        const bool mayLackScale =
            m_isIncomplete && isFloat8(stored.dtype()) && entry.name.endsWith(u"weight");
        if (!scales && !(mayLackScale && (!config() || config()->exists)))
            return;

        const Result<Tensor> weight = attemptParsing([&] {
            if (!scales)
                throw Error(Text::tr("its scale is missing"));
            if (m_byName.contains(entry.name + "_g_idx"))
                throw Error(Text::tr("its columns are grouped out of order, which is not decoded"));
            return scaledWeight(stored, *scales, tensorNamed(entry.name + "_zero_point"),
                                requiredConfig().blocks);
        });
        const QString type = isFloat8(stored.dtype()) ? stored.storedType() : 'q' + stored.storedType();
        entry.tensor = (weight ? *weight : refused(entry.name, stored.shape(), weight.error()))
                           .storedAs(type, stored.storedBytes());
        setApart(entry.name, {"_scale_inv", "_scale", "_zero_point", "_g_idx"}, weight.has_value());
        m_hasScaled = true;
    }

    void unpack(TensorEntry& entry)
    {
        const QString prefix = entry.name.chopped(qsizetype(qstrlen("qweight")));
        const QString name = prefix + "weight";
        const PackedLayer layer{entry.tensor, tensorNamed(prefix + "qzeros"), tensorNamed(prefix + "scales"),
                                tensorNamed(prefix + "g_idx")};
        if (m_byName.contains(name) || (!layer.zeros && !layer.scales && config() && !config()->exists))
            return;

        const Result<Tensor> weight =
            attemptParsing([&] { return packedWeight(layer, requiredConfig(), m_file.path()); });
        const std::optional<Shape> shape = packedShape(layer, config().value_or(QuantizationConfig()));
        if (!weight && !shape)
            return noteKeptAsStored(entry, weight.error().cause());
        TensorEntry& unpacked = m_unpacked[&entry] = entry;
        unpacked.name = name;
        unpacked.tensor =
            weight ? *weight
                   : refused(name, *shape, weight.error()).storedAs("packed", entry.tensor.storedBytes());
        setApart(prefix, {"qweight", "qzeros", "scales", "g_idx"}, weight.has_value());
    }

    void noteKeptAsStored(const TensorEntry& entry, const QString& reason)
    {
        if (std::exchange(m_hasKeptAsStored, true))
            return;
        const QString cause =
            Text::tr("\"%1\" and its like are counted and compared as they are stored, and not "
                     "as the weights that they encode: %2");
        noteProblem(m_catalog, Error(cause.arg(entry.name, reason)));
    }

    /// Those of compressed-tensors, bitsandbytes, MXFP4, NVFP4, HQQ and MLX.
    void noteOtherPacking(const TensorEntry& entry)
    {
        const QString& name = entry.name;
        const QString prefix = name.left(name.lastIndexOf('.') + 1);
        const bool isPacked =
            name.endsWith(u"weight_packed") || name.endsWith(u".W_q")
            || (name.endsWith(u"_blocks") && m_byName.contains(name.chopped(6) + "scales"))
            || (name == prefix + "weight" && isInteger(entry.tensor.dtype())
                && std::ranges::any_of(std::array{"weight.absmax", "SCB", "weight_scale", "scales"},
                                       [&](const char* last) { return m_byName.contains(prefix + last); }));
        if (isPacked)
            noteKeptAsStored(entry, Text::tr("only float8 and int8 with scales, GPTQ and AWQ are decoded"));
    }

    /// They are never applied to a weight.
    void setActivationScalesApart()
    {
        static const QStringList names{"input_scale",       "input_zero_point", "output_scale",
                                       "output_zero_point", "activation_scale", "k_scale",
                                       "v_scale",           "kv_scale"};
        for (TensorEntry& entry : m_catalog.tensors) {
            if (names.contains(entry.name.mid(entry.name.lastIndexOf('.') + 1)))
                entry.role = Role::Encoding;
        }
    }

    /// Each comes after its packed integers, and takes their place in its layer.
    void insertUnpacked()
    {
        std::vector<TensorEntry> tensors;
        std::vector<std::size_t> places;
        for (TensorEntry& entry : m_catalog.tensors) {
            const auto unpacked = m_unpacked.find(&entry);
            tensors.push_back(std::move(entry));
            if (unpacked != m_unpacked.end())
                tensors.push_back(std::move(unpacked->second));
            places.push_back(tensors.size() - 1);
        }
        m_catalog.tensors = std::move(tensors);
        if (!m_catalog.model)
            return;
        Graph graph = *m_catalog.graph();
        for (Layer& layer : graph.layers) {
            for (std::size_t& weight : layer.weights)
                weight = places[weight];
            std::erase_if(layer.weights, [this](std::size_t weight) {
                return m_catalog.tensors[weight].role == Role::Encoding;
            });
        }
        m_catalog.model = GraphSource(std::move(graph));
    }

    Catalog& m_catalog;
    const Location& m_file;
    /// A shard may be missing, and with it a scale.
    bool m_isIncomplete;
    QHash<QString, TensorEntry*> m_byName;
    std::optional<Result<QuantizationConfig>> m_config;
    std::map<const TensorEntry*, TensorEntry> m_unpacked;
    bool m_hasScaled = false;
    bool m_hasKeptAsStored = false;
};

} // namespace

void decodeWeights(Catalog& catalog, const Location& file, const Task& task)
{
    if (std::ranges::any_of(catalog.tensors, mayBeEncoded))
        WeightDecoder(catalog, file).run(task);
}

} // namespace tensorscope
