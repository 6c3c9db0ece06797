#pragma once

#include "model/nerf/LoadedField.h"

namespace tensorscope {

/// Whether the weights are plainly those of some kind of radiance field, and not just any small MLP that
/// could be read as one. It reads no values.
bool looksLikeNerf(const Catalog& catalog);

namespace nerf {

/// The checkpoint that is to become a field, and all that lies around it.
struct FieldRequest {
    const RunEntry& run;
    const Part& part;
    const Checkpoint& checkpoint;
    const Catalog& catalog;
    const FieldOptions& options;
    Cache& cache;
    const Task& task;

    /// What the side files say: `args.txt`, `config.yml` and their like. Nested names are joined by dots.
    const Properties& settings() const { return run.run->hparams; }
    /// With its address, path, step and title, and nothing else. `detail` goes into the title.
    LoadedField blank(const QString& detail = {}) const;
    /// Gives `loadedField` the field that `make` makes, or made before from this checkpoint and `variant`.
    /// That must hold every option and setting which changes the field.
    void load(LoadedField& loadedField, const QByteArray& variant,
              const std::function<CachedField()>& make) const;
};

/// One way in which programs store a radiance field.
struct FieldKind {
    /// By names and shapes alone. Once a kind says yes, no other is tried.
    std::function<bool(const Catalog&)> recognises;
    /// Throws, with the reason, unless everything fits. The caller names the file, and applies `--bounds`.
    /// It is called for every picture, so anything slow belongs in `FieldRequest::load`.
    std::function<LoadedField(const FieldRequest&)> load;
};

/// The first in the list that recognises it; null if none does.
const FieldKind* fieldKindOf(const Catalog& catalog);

} // namespace nerf
} // namespace tensorscope
