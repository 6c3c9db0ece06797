#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "model/graph/Activations.h"
#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"
#include "readers/Registry.h"
#include "readers/formats/huggingface/HuggingFace.h"
#include "readers/formats/huggingface/Preprocessor.h"
#include "readers/formats/huggingface/tokenizer/TokenizerFile.h"

namespace tensorscope::testing {
namespace {

/// Its pieces are a `tokenizer.json` and a text.
int runTokenizer(const QByteArray& input, const Scratch&)
{
    const QByteArrayList pieces = piecesOf(input);
    return tolerate([&] {
        const Tokenizer tokenizer = huggingface::parseTokenizer(pieces.front());
        for (const std::int64_t id : tokenizer.encode(QString::fromUtf8(pieces.value(1)), {}))
            tokenizer.textOf(id);
        return 1;
    });
}

QByteArrayList tokenizerSeeds()
{
    QByteArrayList seeds;
    for (const QByteArray& file : seedsLike({"*/tokenizer.json"})())
        seeds << joinedPieces({file, "We'll see  the café's <mask> 模型 🙂\n1200</s>"});
    return seeds;
}

/// The input is a `config.json` for each of a few models, or a `preprocessor_config.json`.
int runTransformerConfig(const QByteArray& input, const Scratch&)
{
    static const std::vector<Catalog> models = [] {
        std::vector<Catalog> all;
        for (const QString& path : fixturesLike({"cases/running/hf-*/model/model.safetensors"}))
            all.push_back(scanFile(path));
        return all;
    }();
    const Tensor ids = memoryTensor<std::int64_t>({3}, {5, 9, 30});
    int read = tolerate(
        [&] { return int(huggingface::preparationOf(huggingface::parseSettings(input)).refusal.isEmpty()); });
    for (const Catalog& model : models) {
        read += tolerate([&] {
            const Graph graph = huggingface::transformerGraph(input, model);
            return tolerate(
                       [&] { return exercise(inference::activationOf(graph, graph.nodes.back().name, ids)); })
                 + 1;
        });
    }
    return read;
}

} // namespace

std::vector<FuzzTarget> huggingFaceTargets()
{
    return {{"tokenizer", runTokenizer, tokenizerSeeds},
            {"transformer", runTransformerConfig, seedsLike({"cases/running/hf-*/model/*config.json"})}};
}

} // namespace tensorscope::testing
