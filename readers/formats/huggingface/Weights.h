#pragma once

#include "model/catalog/Catalog.h"
#include "readers/formats/huggingface/Families.h"

#include <QHash>

namespace tensorscope::huggingface {

struct Weight {
    Tensor tensor;
    /// In the catalog that was opened. An adapter's base is not in it.
    std::optional<std::size_t> index;
    /// Why it cannot be used. Empty if it can.
    QString problem;
};

/// A model's tensors by the family's names for them, with a record of which were used.
class Weights {
public:
    /// `adapter` may be null. Its tensors come before the model's. All must outlive this.
    Weights(const Family& family, const Catalog& model, const Catalog* adapter);

    bool has(const QString& name) const;
    /// An unknown size in `shape` may be any.
    Weight take(const QString& name, const Shape& shape);
    /// For a weight that stands in for a tied one, which an adapter's copy of it does not.
    Weight takeOriginal(const QString& name, const Shape& shape);
    /// The name by which the adapter knows a tensor that it has.
    QString nameInAdapter(const QString& name) const;

    /// The stored names of those that were not taken, masks and other buffers aside.
    QStringList unused() const;
    bool isAnyTaken() const;
    /// A module's name as the model's file spells those that were taken.
    QString spelled(const QString& name) const;

private:
    struct Stored {
        const TensorEntry* entry = nullptr;
        std::optional<std::size_t> index;
        bool isTaken = false;
    };
    using ByName = QHash<QString, Stored>;

    /// Empty if there is none.
    QString keyIn(const ByName& tensors, const QString& name) const;
    Weight checked(Stored& stored, const Shape& shape);

    const Family& m_family;
    ByName m_model;
    ByName m_adapter;
    /// For each of Family::spellingsOf(), how many of the model's tensors were found by it.
    std::vector<int> m_finds;
};

} // namespace tensorscope::huggingface
