#include "model/activations/ModelRun.h"

#include "model/architectures/Architectures.h"
#include "model/graph/Tokenizer.h"
#include "model/run/RunState.h"
#include "model/spec/InputFiles.h"
#include "model/tensor/Sources.h"

#include <numeric>

namespace tensorscope {
namespace {

Tensor tensorOfFile(const RunRequest& request, const QString& file, const Task& task)
{
    const SourcePointer source = request.files.at(file);
    if (!source)
        throw Error(Text::tr("the input \"%1\" is not open; choose or drop an array or a picture").arg(file));
    if (source->failure)
        throw Error(*source->failure);
    const Checkpoint& saved = partNamed(*checkpointRun({{source}}, {}).run, {}).nearest({});
    return mainEntryOf(*saved.catalog(task), saved.path).tensor;
}

inference::Feeds feedsOf(const RunRequest& request, const Task& task)
{
    inference::Feeds feeds;
    for (const QString& assignment : request.input.feeds) {
        const QString value = assignment.section('=', 1);
        if (value.isEmpty())
            throw Error(Text::tr("\"%1\" is no feed: write NAME=VALUE").arg(assignment));
        feeds[assignment.section('=', 0, 0)] =
            request.files.contains(value) ? tensorOfFile(request, value, task) : feedNumbers(value);
    }
    return feeds;
}

bool hasTokenizer(const Graph* graph, const Task& task)
{
    return graph && graph->tokenizer && attempt([&] { graph->tokenizer->get(task); });
}

QStringList tokensOf(const Tensor& ids, const Graph& graph, const Task& task)
{
    const std::shared_ptr<const Tokenizer> tokenizer = graph.tokenizer->get(task);
    QStringList tokens;
    for (const double id : ids.readAll<double>(task))
        tokens << tokenizer->textOf(std::int64_t(id));
    return tokens;
}

/// What transformers passes beside the ids of one whole text, and so what its exports ask for.
std::optional<Tensor> companionOfText(const QString& name, std::int64_t length)
{
    std::vector<std::int64_t> values(length, 0);
    if (name == u"attention_mask")
        std::ranges::fill(values, 1);
    else if (name == u"position_ids")
        std::iota(values.begin(), values.end(), 0);
    else if (name != u"token_type_ids")
        return std::nullopt;
    return memoryTensor({1, length}, std::move(values));
}

bool looksLikePicture(const Tensor& tensor)
{
    return tensor.dtype() == DType::UInt8 && tensor.rank() == 3 && tensor.shape().back() <= 4;
}

} // namespace

RunRequest::RunRequest(const Snapshot& snapshot, Checkpoint chosen, ModelInput given)
    : checkpoint(std::move(chosen))
    , input(std::move(given))
{
    for (const QString& file : inputFilesOf(settingsOf(input)))
        files[file] = snapshot.findInput(file);
}

bool RunRequest::isWaitingForInput() const
{
    return std::ranges::any_of(files, [](const auto& file) { return file.second && file.second->isLoading; });
}

bool RunRequest::operator==(const RunRequest& other) const
{
    return checkpoint.contents == other.checkpoint.contents && input == other.input && files == other.files;
}

ModelRun::ModelRun(const RunRequest& request, const Task& task, std::shared_ptr<const Graph> partner)
    : m_partner(std::move(partner))
    , m_catalog(request.checkpoint.catalog(task))
    , m_graph(runnableGraph(m_catalog, request.input.architecture, task))
    , m_given(request.input)
    , m_feeds(feedsOf(request, task))
{
    if (m_partner) {
        std::erase_if(m_feeds, [this](const auto& feed) {
            return !m_graph->portsByName().contains(feed.first)
                && m_partner->portsByName().contains(feed.first);
        });
    }
    const bool borrows = hasTokenizer(m_partner.get(), task) && !hasTokenizer(m_graph.get(), task);
    const Graph& reader = borrows ? *m_partner : *m_graph;
    m_input = m_given.text.isEmpty() ? tensorOfFile(request, m_given.file, task)
                                     : tokenize(reader, m_given.text, task);
    if (looksLikeTokenIds(m_input) && m_input.size() == m_input.shape().back() && hasTokenizer(&reader, task))
        m_tokens = tokensOf(m_input, reader, task);
}

FittedInput ModelRun::fittedFor(const QString& layer) const
{
    FittedInput fitted{m_input, m_feeds};
    std::vector<inference::Input> open = inference::inputsOf(*m_graph, layer);
    for (const inference::Input& other : m_given.text.isEmpty() ? std::vector<inference::Input>() : open) {
        if (const std::optional<Tensor> companion = companionOfText(other.name, m_input.size()))
            fitted.feeds.try_emplace(other.name, *companion);
    }
    std::erase_if(open, [&](const inference::Input& other) { return fitted.feeds.contains(other.name); });
    if (looksLikePicture(m_input) && !open.empty() && !inference::fitsAsItIs(m_input, open.front())) {
        const Graph& preparer = m_partner && !m_graph->picture ? *m_partner : *m_graph;
        fitted.isFromPicture = true;
        fitted.tensor = inference::fitPicture(m_input, open.front(), m_given.scaling, preparer.picture.get());
    }
    return fitted;
}

void ModelRun::forEachValue(const std::vector<LayerValue>& values, const Task& task, const Visit& visit) const
{
    if (values.empty())
        return;
    QStringList layers;
    for (const LayerValue& value : values)
        layers << value.name;
    const FittedInput fitted = fittedFor(layers.back());
    inference::forEachActivation(*m_graph, layers, fitted.tensor, fitted.feeds, task, visit);
}

const TensorEntry& mainEntryOf(const Catalog& catalog, const QString& path)
{
    if (catalog.tensors.empty())
        throw Error(Text::tr("it holds no tensors"), path);
    const auto rank = [](const TensorEntry& entry) {
        return std::tuple(!entry.tensor.isNumeric(), entry.tensor.size() < 2, !entry.isParameter(),
                          entry.tensor.rank() < 2);
    };
    return *std::ranges::min_element(catalog.tensors, {}, rank);
}

bool looksLikeTokenIds(const Tensor& tensor)
{
    return isInteger(tensor.dtype()) && (tensor.rank() == 1 || tensor.rank() == 2) && tensor.size() > 0;
}

} // namespace tensorscope
