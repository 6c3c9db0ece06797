#pragma once

#include "model/inference/Array.h"

#include <QVariantMap>

#include <optional>

namespace tensorscope::keras {

/// The settings of a layer or of a call. Python's None counts as not given. A getter without a default
/// throws if the setting is missing, and those for numbers throw if it is of another type.
class Options {
public:
    Options() = default;
    explicit Options(QVariantMap values);

    const QVariantMap& values() const { return m_values; }
    QVariant value(const QString& name) const { return m_values.value(name); }
    bool has(const QString& name) const { return value(name).isValid(); }
    void set(const QString& name, const QVariant& value) { m_values.insert(name, value); }
    /// These, with `more` in place of those of the same name.
    Options with(const Options& more) const;

    QString text(const QString& name, const QString& otherwise = {}) const;
    bool flag(const QString& name, bool otherwise = false) const;
    float number(const QString& name, float otherwise) const;
    std::int64_t integer(const QString& name, std::optional<std::int64_t> otherwise = {}) const;
    /// A list, or one integer that stands for `count` of them.
    inference::Integers integers(const QString& name, int count,
                                 std::optional<std::int64_t> otherwise = {}) const;
    /// A setting that is itself a dictionary.
    Options nested(const QString& name) const { return Options(value(name).toMap()); }

private:
    QVariantMap m_values;
};

bool isList(const QVariant& value);
bool isMap(const QVariant& value);
bool isText(const QVariant& value);
bool isWholeNumber(const QVariant& value);

/// The items of nested lists and dictionaries, in order; anything else is its own one item.
QVariantList flattened(const QVariant& value);
/// A list of sizes in which None is unknown. Nothing if it is anything else.
std::optional<Shape> shapeFrom(const QVariant& value);

/// Parses a model's JSON. Tuples, arrays and the like, which Keras wraps in objects, become plain values.
QVariant parseConfig(const QByteArray& json);

} // namespace tensorscope::keras
