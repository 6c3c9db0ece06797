#include "model/catalog/ModelOrder.h"

#include "model/graph/Graph.h"

#include <QRegularExpression>

#include <numeric>

namespace tensorscope {
namespace {

std::vector<std::size_t> indexesOf(const Catalog& catalog)
{
    std::vector<std::size_t> indexes(catalog.tensors.size());
    std::iota(indexes.begin(), indexes.end(), 0);
    return indexes;
}

std::vector<std::size_t> orderByNames(const Catalog& catalog)
{
    enum Stage { Embedding, Blocks, Norm, Rest };
    std::vector<std::tuple<Stage, qsizetype, int>> places;
    QHash<QString, qsizetype> blocks;
    QHash<QString, int> kinds;
    for (const TensorEntry& entry : catalog.tensors) {
        const auto [block, inner] = blockNameOf(entry.name);
        if (block.isEmpty()) {
            const bool isNorm =
                entry.name.contains(u"norm", Qt::CaseInsensitive) || entry.name.contains(u"ln_");
            places.emplace_back(meaningOfTensor(entry.name) == TensorMeaning::Embedding ? Embedding
                                : isNorm                                                ? Norm
                                                                                        : Rest,
                                0, 0);
            continue;
        }
        if (!blocks.contains(block))
            blocks.insert(block, blocks.size());
        if (!kinds.contains(inner))
            kinds.insert(inner, blockKindOf(inner).order);
        places.emplace_back(Blocks, blocks.value(block), kinds.value(inner));
    }

    // Only a transformer's names say this much.
    std::vector<std::size_t> order = indexesOf(catalog);
    const int unknown = blockKindOf({}).order;
    if (std::ranges::any_of(kinds, [&](int kind) { return kind != unknown; }))
        std::ranges::stable_sort(order, {}, [&](std::size_t index) { return places[index]; });
    return order;
}

} // namespace

BlockName blockNameOf(const QString& name)
{
    // A piece that is only a number wins, so that ResNet's `layer1.0` is a block, and `layer1` is not.
    static const QRegularExpression number(R"((?:^|[./])\d+(?=[./]))");
    static const QRegularExpression numbered(R"(\d(?=[./]))");
    QRegularExpressionMatch match = number.match(name);
    if (!match.hasMatch())
        match = numbered.match(name);
    if (!match.hasMatch())
        return {{}, name};
    return {name.first(match.capturedEnd()), name.sliced(match.capturedEnd() + 1)};
}

BlockKind blockKindOf(const QString& inner)
{
    const auto kind = [](const char* word, const QString& modules) {
        return std::pair(QString(word), QRegularExpression("(?:^|[./])(?:" + modules + ")(?:[./]|$)",
                                                           QRegularExpression::CaseInsensitiveOption));
    };
    static const std::vector kinds{
        kind("norm 1", "input_layernorm|ln_?1|norm_?1|attn_norm|attention_norm|layernorm_before|layernorm_0"),
        kind("qkv", "qkv|qkv_proj|attn_qkv|wqkv|c_attn|query_key_value|in_proj_(?:weight|bias)"),
        kind("q", "q|q_proj|q_lin|wq|to_q|attn_q|query"),
        kind("k", "k|k_proj|k_lin|wk|to_k|attn_k|key"),
        kind("v", "v|v_proj|v_lin|wv|to_v|attn_v|value"),
        kind("q norm", "q_norm|attn_q_norm"),
        kind("k norm", "k_norm|attn_k_norm"),
        kind("o", R"(o|o_proj|out_proj|out_lin|to_out|attn_output|(?:attn|attention)[./](?:c_proj|proj|wo|)"
                  R"(dense|out|output[./]dense))"),
        kind("norm 2", R"(post_attention_layernorm|ln_?2|norm_?2|ffn_norm|layernorm_after|layernorm_1|)"
                       R"(attention\.output\.layernorm)"),
        kind("norm 3", "pre_feedforward_layernorm"),
        kind("gate, up", "gate_up_proj"),
        kind("gate", "gate_proj|ffn_gate|w1|wi_0"),
        kind("up",
             R"(up_proj|ffn_up|w3|wi|wi_1|c_fc|fc1|fc_in|lin1|linear1|dense_h_to_4h|intermediate\.dense)"),
        kind("down",
             R"(down_proj|ffn_down|w2|wo|c_proj|fc2|fc_out|lin2|linear2|dense_4h_to_h|output\.dense)"),
        kind("out norm", R"(post_feedforward_layernorm|final_layer_norm|output\.layernorm)"),
    };
    const auto found =
        std::ranges::find_if(kinds, [&](const auto& each) { return inner.contains(each.second); });
    return {found == kinds.end() ? QString() : found->first, int(found - kinds.begin())};
}

std::optional<std::vector<std::size_t>> storedOrder(const Catalog& catalog, const Task& task)
{
    // A model that cannot be described still has its tensors.
    const std::shared_ptr<const Graph> graph =
        attemptParsing([&] { return catalog.graph(task); }).value_or(std::make_shared<const Graph>());
    std::vector<std::size_t> order = indexesOf(catalog);
    const bool isSorted = std::ranges::is_sorted(catalog.tensors, NaturalOrder(), &TensorEntry::name)
                       || std::ranges::is_sorted(catalog.tensors, {}, &TensorEntry::name);
    if (!isSorted && graph->layers.empty())
        return order;

    std::vector<std::size_t> places(order.size(), SIZE_MAX);
    std::size_t placed = 0;
    const auto place = [&](const std::vector<std::size_t>& weights) {
        for (const std::size_t weight : weights)
            places[weight] = std::min(places[weight], placed++);
    };
    for (const Layer& layer : graph->layers)
        place(layer.weights);
    for (const Node& node : graph->nodes)
        place(node.weights);
    if (placed == 0)
        return std::nullopt;
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return places[index]; });
    return order;
}

std::optional<std::vector<std::size_t>> parameterOrder(const Catalog& catalog, const Task& task)
{
    // PyTorch pickles a state dict as it is.
    if (catalog.format.contains(u"PyTorch"))
        return indexesOf(catalog);
    std::optional<std::vector<std::size_t>> order = storedOrder(catalog, task);
    if (!order || (catalog.graph(task)->layers.empty() && catalog.graph(task)->nodes.empty()))
        return std::nullopt;
    // Releases of transformers make a ViT's modules in different orders.
    if (std::ranges::any_of(catalog.tensors,
                            [](const auto& entry) { return entry.name.contains(u"layernorm_before"); }))
        return std::nullopt;

    // The graph has the order in which they run. These are made later than that, each after those above it.
    static const std::array later{
        QRegularExpression(R"(self_attn\.(qkv_proj|[qk]_norm)\.|embeddings\.position_embeddings)"),
        QRegularExpression(R"(\.mlp\.|token_type_embeddings)"),
        QRegularExpression(R"((input|post_attention|feedforward)_layernorm|embeddings\.LayerNorm)"),
    };
    QHash<QString, std::size_t> firstPlaces;
    std::vector<std::tuple<std::size_t, std::ptrdiff_t, std::size_t, int, bool>> places(order->size());
    for (std::size_t place = 0; place < order->size(); ++place) {
        const QString& name = catalog.tensors[(*order)[place]].name;
        const QString block = name.contains(u"embeddings.") ? "embeddings" : blockNameOf(name).block;
        const auto rule =
            std::ranges::find_if(later, [&](const auto& pattern) { return name.contains(pattern); });
        const auto firstPlaceOf = [&](const QString& scope) {
            return *firstPlaces.insert(scope, firstPlaces.value(scope, place));
        };
        // A module's own parameters come before its children's, as the bias of BERT's head does.
        const int depth = int(name.count('.'));
        for (int level = 0; level < depth - 1; ++level)
            firstPlaceOf(name.section('.', 0, level) + '.');
        const std::size_t ofModule = firstPlaceOf(name.section('.', 0, -2) + '.');
        places[(*order)[place]] = {block.isEmpty() ? ofModule : firstPlaceOf(block),
                                   rule == later.end() ? -1 : rule - later.begin(), ofModule, depth,
                                   name.endsWith(u".bias")};
    }
    std::ranges::stable_sort(*order, {}, [&](std::size_t index) { return places[index]; });
    return order;
}

std::vector<std::size_t> modelOrder(const Catalog& catalog, const Task& task)
{
    std::optional<std::vector<std::size_t>> stored = storedOrder(catalog, task);
    return stored ? std::move(*stored) : orderByNames(catalog);
}

} // namespace tensorscope
