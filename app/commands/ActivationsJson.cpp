#include "app/commands/ActivationsJson.h"

#include "app/cli/JsonWriter.h"

namespace tensorscope {
namespace {

void writeSummary(JsonWriter& json, const LayerSummary& layer)
{
    json.member("name", layer.name);
    json.member("type", layer.type);
    if (layer.problem)
        return json.member("problem", layer.problem->cause());
    json.member("shape", layer.shape);
    json.member("rms", layer.rms());
    json.member("max_abs", layer.largest());
    json.member("zeros", layer.zeroShare());
    json.member("nan", layer.statistics.nan);
    json.member("inf", layer.statistics.inf);
}

void writeComparedLayer(JsonWriter& json, const ComparedLayer& layer)
{
    json.member("name", layer.a.name);
    json.member("rel_l2", layer.change());
    json.member("max_abs", layer.difference ? layer.difference->maxAbs() : std::nullopt);
    json.member("cosine", layer.difference ? layer.difference->cosine() : std::nullopt);
    json.object("a", [&] { writeSummary(json, layer.a); });
    json.object("b", [&] { writeSummary(json, layer.b); });
}

void writeGuesses(JsonWriter& json, const NextTokens::Block& block)
{
    json.member("name", block.layer);
    json.array("likeliest", [&] {
        for (const NextTokens::Guess& guess : block.guesses) {
            json.object([&] {
                json.member("token", guess.text);
                json.member("id", guess.id);
                json.member("probability", guess.probability);
            });
        }
    });
}

} // namespace

void writeJson(QIODevice& out, const Overview& overview)
{
    const auto nameAt = [&](std::optional<std::size_t> index) {
        return index ? std::optional(overview.layers[*index].name) : std::nullopt;
    };
    JsonWriter json;
    json.member("first_nan", nameAt(overview.firstNan()));
    json.member("first_inf", nameAt(overview.firstInf()));
    json.array("layers", [&] {
        for (const LayerSummary& layer : overview.layers)
            json.object([&] { writeSummary(json, layer); });
    });
    json.finish(out);
}

void writeJson(QIODevice& out, const Parting& parting)
{
    const std::optional<std::size_t> first = parting.firstParted();
    JsonWriter json;
    json.member("parts_at", first ? std::optional(parting.layers[*first].a.name) : std::nullopt);
    json.member("only_a", parting.onlyA);
    json.member("only_b", parting.onlyB);
    json.array("layers", [&] {
        for (const ComparedLayer& layer : parting.layers)
            json.object([&] { writeComparedLayer(json, layer); });
    });
    json.finish(out);
}

void writeJson(QIODevice& out, const NextTokens& next)
{
    JsonWriter json;
    json.member("tokens", next.tokens);
    json.member("position", next.position);
    json.array("blocks", [&] {
        for (const NextTokens::Block& block : next.blocks)
            json.object([&] { writeGuesses(json, block); });
    });
    json.finish(out);
}

} // namespace tensorscope
