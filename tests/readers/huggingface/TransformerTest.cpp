#include "model/graph/Transformer.h"

#include "model/catalog/LayerTable.h"
#include "model/graph/Activations.h"
#include "model/graph/Graph.h"
#include "model/graph/PicturePreparation.h"
#include "model/graph/Tokenizer.h"
#include "model/tensor/Sources.h"
#include "readers/formats/huggingface/HuggingFace.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>

namespace tensorscope::testing {

/// CorpusTest holds the values to those of transformers. This is for all that lies around them.
class TransformerTest : public QObject {
    Q_OBJECT

    static QString caseAt(const QString& path) { return fixture("cases/running/" + path); }
    static Catalog modelIn(const QString& folder) { return scanFile(folder + "/model.safetensors"); }
    static Tensor someIds() { return memoryTensor<std::int64_t>({4}, {5, 9, 30, 7}); }

    static void change(const QString& path, const QJsonObject& changes)
    {
        QJsonObject settings = QJsonDocument::fromJson(contentsOf(path)).object();
        for (const QString& key : changes.keys())
            settings[key] = changes[key];
        writeFile(path, QJsonDocument(settings).toJson());
    }

    /// Empty if it runs.
    static QString refusalOf(const Graph& graph, const QString& layer)
    {
        return graph.canRun() ? errorOf([&] { inference::activationOf(graph, layer, someIds()); })
                              : graph.refusal;
    }

    static Graph llamaWith(const QJsonObject& changes)
    {
        const Scratch scratch;
        const QString config = scratch.copy(caseAt("hf-llama3/model/config.json"), "config.json");
        change(config, changes);
        const auto graph = attempt([&] {
            return huggingface::transformerGraph(contentsOf(config), modelIn(caseAt("hf-llama3/model")));
        });
        return graph ? *graph : Graph{.refusal = graph.error().cause()};
    }

    static Graph llamaWhose(const std::function<void(std::vector<TensorEntry>&)>& edit)
    {
        Catalog catalog = modelIn(caseAt("hf-llama3/model"));
        edit(catalog.tensors);
        return huggingface::transformerGraph(contentsOf(caseAt("hf-llama3/model/config.json")), catalog);
    }

private slots:
    void nodesDescribeTheModules()
    {
        const Catalog catalog = modelIn(caseAt("hf-gpt2-bare/model"));
        const Graph& graph = *catalog.graph();
        QCOMPARE(graph.find("transformer.h.1.mlp"), graph.find("h.1.mlp.c_proj"));
        const Node& node = graph.nodes[graph.find("transformer.h.1.mlp.c_fc").node];
        QCOMPARE(node.name, "h.1.mlp.c_fc");
        QCOMPARE(node.type, "Conv1D");
        QCOMPARE(node.scope, "h/1/mlp");
        QCOMPARE(shapeText(*node.shape), "[?, ?, 64]");
        QCOMPARE(catalog.tensors[node.weights.at(0)].name, "h.1.mlp.c_fc.weight");
        QCOMPARE(graph.nodes[graph.find("h.1").node].scope, "h/1");

        const LayerTable table = layerTable(catalog, {.upTo = "h.0.ln_1"});
        QCOMPARE(table.rows.size(), 3);
        QCOMPARE(table.count.trainable, (341 + 48 + 2) * 16);
    }

    void everyNodeHasTheShapeThatItClaims()
    {
        for (const char* file : {"hf-gpt2-bare/model/model.safetensors", "hf-gemma3/model/model.safetensors",
                                 "hf-phi3/model/model.safetensors", "hf-bert-old/model/pytorch_model.bin",
                                 "hf-lora/adapter/adapter_model.safetensors"}) {
            const auto graph = scanFile(caseAt(file)).graph();
            QVERIFY2(graph->canRun(), qPrintable(graph->refusal));
            for (const Node& node : graph->nodes) {
                if (!node.name.isEmpty())
                    QVERIFY2(inference::shapesAgree(
                                 inference::activationOf(*graph, node.name, someIds()).shape(), *node.shape),
                             qPrintable(node.name));
            }
        }
    }

    void listingReadsNoConfig()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(caseAt("hf-llama3/model"), "model");
        scratch.write("model/config.json", R"({"model_type": )");
        const Catalog catalog = modelIn(folder);
        QVERIFY(catalog.problems.empty() && !catalog.model.peek());
        VERIFY_CONTAINS(catalog.graph()->refusal, "config.json: the JSON is truncated");
        QVERIFY(!layerTable(catalog, {}).rows.empty());
    }

    void unknownSettingsAreRefusedByName()
    {
        VERIFY_CONTAINS(llamaWith({{"model_type", "granite"}}).refusal, "\"granite\"");
        VERIFY_CONTAINS(refusalOf(llamaWith({{"residual_multiplier", 0.22}}), "layers.0.input_layernorm"),
                        "\"residual_multiplier\" = 0.22");
        VERIFY_CONTAINS(refusalOf(llamaWith({{"rope_interleaved", true}}), "lm_head"), "rope_interleaved");
        VERIFY_CONTAINS(llamaWith({{"quantization_config", QJsonObject{{"quant_method", "bitnet"}}}}).refusal,
                        "bitnet");
        VERIFY_CONTAINS(llamaWith({{"num_hidden_layers", 100'000}}).refusal, "limit of 1000 blocks");
        VERIFY_CONTAINS(llamaWith({{"num_attention_heads", 0}}).refusal, "num_attention_heads");
        const Graph published = llamaWith({{"_name_or_path", "a/b"},
                                           {"unsloth_version", "2024.9"},
                                           {"rope_interleaved", false},
                                           {"pruned_heads", QJsonObject()},
                                           {"eos_token_id", QJsonArray{1, 2}}});
        QCOMPARE(refusalOf(published, "lm_head"), "");
    }

    void whatComesBeforeAnUnknownStepStillRuns()
    {
        const Graph rope = llamaWith({{"rope_scaling", QJsonObject{{"type", "spiral"}}}});
        VERIFY_CONTAINS(refusalOf(rope, "lm_head"), "the rope type \"spiral\"");
        QCOMPARE(refusalOf(rope, "layers.0.self_attn.q_proj"), "");
        const Graph key =
            llamaWith({{"rope_scaling", QJsonObject{{"type", "linear"}, {"factor", 2}, {"alpha", 3}}}});
        VERIFY_CONTAINS(refusalOf(key, "lm_head"), "\"alpha\"");
        QCOMPARE(refusalOf(llamaWith({{"residual_multiplier", 0.22}}), "embed_tokens"), "");
        const Graph activation = llamaWith({{"hidden_act", "xielu"}});
        VERIFY_CONTAINS(refusalOf(activation, "lm_head"), "\"xielu\"");
        QCOMPARE(refusalOf(activation, "layers.0.self_attn"), "");
    }

    void aMissingOrMisshapenWeightIsNamed()
    {
        const QString name = "model.layers.1.mlp.up_proj.weight";
        const Graph missing = llamaWhose([&](auto& tensors) {
            std::erase_if(tensors, [&](const TensorEntry& entry) { return entry.name == name; });
        });
        VERIFY_CONTAINS(refusalOf(missing, "lm_head"), name + "\" is missing");
        QCOMPARE(refusalOf(missing, "layers.1.self_attn"), "");
        VERIFY_CONTAINS(refusalOf(llamaWith({{"intermediate_size", 41}}), "lm_head"), "calls for [41, 32]");
        VERIFY_CONTAINS(refusalOf(llamaWith({{"attention_bias", true}}), "lm_head"),
                        "_proj.bias\" is missing");
        VERIFY_CONTAINS(refusalOf(llamaWith({{"tie_word_embeddings", false}}), "lm_head"),
                        "lm_head.weight\" is missing");
    }

    void anUnusedWeightRefusesTheModuleThatHoldsIt()
    {
        const auto withExtra = [](const QString& name) {
            return llamaWhose([&](auto& tensors) {
                tensors.push_back({name, memoryTensor<float>({1}, {1})});
            });
        };
        const Graph inner = withExtra("model.layers.1.self_attn.q_norm.weight");
        VERIFY_CONTAINS(refusalOf(inner, "lm_head"), "q_norm.weight");
        QCOMPARE(refusalOf(inner, "layers.0"), "");
        const Graph outer = withExtra("logit_scale");
        VERIFY_CONTAINS(refusalOf(outer, "lm_head"), "logit_scale");
        QCOMPARE(refusalOf(outer, "model.norm"), "");
        const Graph beside = withExtra("v_head.summary.weight");
        QCOMPARE(refusalOf(beside, "lm_head"), "");
        VERIFY_CONTAINS(refusalOf(beside, "v_head"), "not run");
        VERIFY_CONTAINS(refusalOf(llamaWith({{"num_hidden_layers", 1}}), "lm_head"), "model.layers.1.");
    }

    void aTextLongerThanThePositionsIsRefused()
    {
        const auto graph = modelIn(caseAt("hf-gpt2-bare/model")).graph();
        const Tensor ids = memoryTensor({49}, std::vector<std::int64_t>(49));
        VERIFY_CONTAINS(errorOf([&] { inference::activationOf(*graph, "ln_f", ids); }),
                        "has positions for 48");
    }

    void eachBlockHasItsLikeliestTokens()
    {
        const auto graph = modelIn(caseAt("hf-gemma2/model")).graph();
        QCOMPARE(graph->transformer->blocks.at(1).attention, "model.layers.1.self_attn:attention_probs");
        const auto tokens = likeliestTokens(*graph, someIds(), -2, 2);
        QStringList found;
        for (const LikelyToken& token :
             {tokens.at(1).at(0), tokens.at(1).at(1), tokens.at(2).at(0), tokens.at(2).at(1)})
            found << QString("%1:%2").arg(token.id).arg(token.probability, 0, 'f', 3);
        // From transformers: each block's output through the norm, the head and the cap.
        QCOMPARE(found.join(' '), "30:0.088 41:0.082 47:0.103 4:0.090");
        VERIFY_CONTAINS(errorOf([&] { likeliestTokens(*graph, someIds(), 4, 2); }), "no position 4");
    }

    void aCheckpointFindsTheTokenizerOfItsRun()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(caseAt("hf-llama3/model"), "out/checkpoint-10");
        const auto graph = modelIn(folder).graph();
        const QString ids = described(tokenize(*graph, "The loss"));
        QVERIFY(QFile::rename(folder + "/tokenizer.json", scratch.path("aside")));
        VERIFY_CONTAINS(errorOf([&] { tokenize(*graph, "The loss"); }), "no tokenizer.json");
        QVERIFY(QFile::rename(scratch.path("aside"), scratch.path("out/tokenizer.json")));
        QCOMPARE(described(tokenize(*graph, "The loss")), ids);
    }

    void anAdapterFindsItsBaseOrSaysWhereItLooked()
    {
        const Scratch scratch;
        qputenv("HF_HUB_CACHE", scratch.path("hub").toUtf8());
        const auto restore = qScopeGuard([] { qunsetenv("HF_HUB_CACHE"); });
        const QString folder = scratch.copy(caseAt("hf-lora/adapter"), "adapter");
        const auto refusalWith = [&](const QJsonObject& changes) {
            change(folder + "/adapter_config.json", changes);
            return refusalOf(*scanFile(folder + "/adapter_model.safetensors").graph(), "lm_head");
        };
        const QString nowhere = refusalWith({{"base_model_name_or_path", "org/name"}});
        VERIFY_CONTAINS(nowhere, scratch.path("name"));
        VERIFY_CONTAINS(nowhere, scratch.path("hub/models--org--name/snapshots"));

        scratch.copy(caseAt("hf-lora/base"), "hub/models--org--name/snapshots/1f3a");
        scratch.write("hub/models--org--name/snapshots/0000/README.md", "older");
        scratch.write("hub/models--org--name/refs/main", "1f3a");
        QCOMPARE(refusalWith({}), "");
        QCOMPARE(refusalWith({{"base_model_name_or_path", caseAt("hf-lora/base")}}), "");
        VERIFY_CONTAINS(refusalWith({{"use_dora", true}}), "use_dora");
    }

    void picturesShrinkAsInPillow()
    {
        std::vector<float> values(54);
        for (int place = 0; place < std::ssize(values); ++place)
            values[place] = float((37 * (place % 9) + 91 * (place / 9) * (place / 9)) % 256);
        const auto shrunk = [&](PicturePreparation::Filter filter) {
            const PicturePreparation preparation{.size = PicturePreparation::Size{2, 3}, .filter = filter};
            return preparation.framed({{6, 9, 1}, values}).toTensor().readAll<float>();
        };
        using enum PicturePreparation::Filter;
        QCOMPARE(shrunk(Nearest), (std::vector<float>{128, 239, 94, 213, 68, 179}));
        QCOMPARE(shrunk(Lanczos), (std::vector<float>{115, 141, 81, 137, 119, 134}));
        QCOMPARE(shrunk(Triangle), (std::vector<float>{114, 137, 90, 135, 119, 135}));
        QCOMPARE(shrunk(Cubic), (std::vector<float>{114, 139, 86, 136, 120, 134}));
    }

    void aGivenScalingTakesThePlaceOfThePreprocessors()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(caseAt("hf-vit/model"), "model");
        const auto firstValue = [&](inference::PictureScaling scaling) {
            const auto graph = modelIn(folder).graph();
            const Tensor white = memoryTensor({2, 2, 3}, std::vector<std::uint8_t>(12, 255));
            return fitPicture(white, inference::inputsOf(*graph, "classifier").front(), scaling,
                              graph->picture.get())
                .readAll<float>()
                .front();
        };
        QCOMPARE(firstValue(inference::PictureScaling::Automatic), (1 - 0.485F) / 0.229F);
        change(folder + "/preprocessor_config.json", {{"do_flip_channel_order", true}});
        VERIFY_CONTAINS(errorOf([&] { firstValue(inference::PictureScaling::Automatic); }),
                        "do_flip_channel_order");
        QCOMPARE(firstValue(inference::PictureScaling::ZeroTo255), 255.F);
    }
};

TENSORSCOPE_SUITE(TransformerTest);

} // namespace tensorscope::testing

#include "TransformerTest.moc"
