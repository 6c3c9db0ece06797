#pragma once

#include "model/run/SeriesBuilder.h"
#include "model/run/Snapshot.h"
#include "model/tensor/Sources.h"

#include <random>

// Runs made in memory, for the tests of comparing and of health.
namespace tensorscope::testing {

inline std::vector<float> normalValues(std::size_t count, unsigned seed, float deviation = 1)
{
    std::mt19937 random(seed);
    std::normal_distribution<float> normal(0, deviation);
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return normal(random); });
    return values;
}

inline Tensor vectorOf(std::vector<float> values)
{
    const std::int64_t size = std::ssize(values);
    return memoryTensor({size}, std::move(values));
}

inline Checkpoint madeCheckpoint(std::optional<Step> step, const std::vector<TensorEntry>& tensors)
{
    const auto scan = [tensors](const Task&) { return Catalog{.tensors = tensors}; };
    return {.path = QString("/made/step_%1").arg(step.value_or(0)),
            .step = step,
            .contents = std::make_shared<Lazy<Catalog>>(scan)};
}

/// Its steps are 0, 1, 2, ….
inline Series madeSeries(const std::vector<double>& values)
{
    SeriesBuilder builder;
    for (std::size_t position = 0; position < values.size(); ++position)
        builder.append(Step(position), 0, values[position]);
    return builder.series();
}

inline RunAddress madeAddress()
{
    return {"made", "."};
}

inline Snapshot madeSnapshot(Run run)
{
    run.name = madeAddress().run;
    Source source{.spec = {.name = madeAddress().source, .path = "/made"}, .isFolder = true};
    source.runs.push_back(std::make_shared<Run>(std::move(run)));
    return {{std::make_shared<Source>(std::move(source))}};
}

/// Changes a weight on its way into a checkpoint. What it does stays in the later ones.
using Accident = std::function<void(const QString& name, Step step, std::vector<float>& values)>;

/// Checkpoints at steps 100 to 600 of three 8 × 8 weights. "a.weight" always moves twenty times as far
/// as "b.weight" and "c.weight" do.
inline Run madeTraining(const Accident& accident = {})
{
    std::map<QString, std::vector<float>> weights{{"a.weight", normalValues(64, 1)},
                                                  {"b.weight", normalValues(64, 2)},
                                                  {"c.weight", normalValues(64, 3)}};
    Part part{.name = "model"};
    unsigned seed = 10;
    for (Step step = 100; step <= 600; step += 100) {
        std::vector<TensorEntry> tensors;
        for (auto& [name, values] : weights) {
            const std::vector<float> update = normalValues(64, ++seed, name == "a.weight" ? 0.4F : 0.02F);
            std::ranges::transform(values, update, values.begin(), std::plus());
            if (accident)
                accident(name, step, values);
            tensors.push_back({name, memoryTensor({8, 8}, values)});
        }
        part.checkpoints.push_back(madeCheckpoint(step, tensors));
    }
    Run run;
    run.parts.push_back(std::move(part));
    return run;
}

} // namespace tensorscope::testing
