#include "readers/formats/weights/Conventions.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

/// What a tensor is part of, going by the keys that lead to it.
enum class Owner { Unmarked, Model, Average, Statistics, Optimizer };

Owner ownerAt(const QString& path, const QSet<QString>& modelPaths)
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    static const QRegularExpression optimizer("optimi[sz]er|scheduler|(^|_)(opt|optim|scaler)(_|$)", anyCase);
    static const QRegularExpression average("(^|[_.])(ema|swa)([_.]|$)", anyCase);
    static const QRegularExpression anyModel("state_dict$|^params$", anyCase);
    static const QRegularExpression topModel("^model(_state|_weights)?$", anyCase);

    const QString key = path.mid(path.lastIndexOf('/') + 1);
    if (!modelPaths.contains(path) && key.contains(optimizer))
        return Owner::Optimizer;
    if (key.contains(average))
        return Owner::Average;
    if (key == u"batch_stats")
        return Owner::Statistics;
    const bool isModel = modelPaths.contains(path) || key.contains(anyModel) || path.contains(topModel);
    return isModel ? Owner::Model : Owner::Unmarked;
}

/// The outermost key that says anything decides, though a model may still hold Flax's statistics.
Owner ownerOf(const QString& scope, const QSet<QString>& modelPaths)
{
    Owner owner = modelPaths.contains(QString()) ? Owner::Model : Owner::Unmarked;
    int level = 0;
    for (qsizetype end = scope.indexOf('/'); end >= 0 && ++level <= limits::nesting;
         end = scope.indexOf('/', end + 1)) {
        const Owner inner = ownerAt(scope.first(end), modelPaths);
        if (owner == Owner::Unmarked || (owner == Owner::Model && inner == Owner::Statistics))
            owner = inner;
    }
    return owner;
}

Role roleByLastName(const TensorEntry& entry)
{
    static const QSet<QString> statistics{"running_mean", "running_var", "moving_mean", "moving_variance"};
    static const QSet<QString> counters{"step", "global_step", "epoch", "iteration", "iter"};

    const QString last =
        entry.name.mid(std::max(entry.name.lastIndexOf('.'), entry.name.lastIndexOf('/')) + 1);
    const bool isCounter =
        last == u"num_batches_tracked" || (entry.tensor.size() == 1 && counters.contains(last));
    if (isCounter || last.endsWith(u"rng_state") || !entry.tensor.isNumeric())
        return Role::Other;
    if (entry.role == Role::Trainable && isSavedConstant(entry))
        return Role::Other;
    return statistics.contains(last) ? Role::NonTrainable : entry.role;
}

/// Scales, zero points and observers describe a quantized model's values, and add nothing to its size.
void setQuantizersApart(Catalog& catalog)
{
    const QString zeroPoint = "zero_point";
    QHash<QString, TensorEntry*> zeroPointByScale;
    for (TensorEntry& entry : catalog.tensors) {
        if (const qsizetype at = entry.name.lastIndexOf(zeroPoint); at >= 0 && entry.isParameter())
            zeroPointByScale.insert(QString(entry.name).replace(at, zeroPoint.size(), "scale"), &entry);
    }
    for (TensorEntry& entry : catalog.tensors) {
        if (TensorEntry* const zero = zeroPointByScale.value(entry.name))
            entry.role = zero->role = Role::Other;
        if (entry.isParameter()
            && (entry.name.contains(u"activation_post_process")
                || entry.name.contains(u"weight_fake_quant.")))
            entry.role = Role::Other;
        if (const qsizetype packed = entry.name.indexOf(u"._packed_params."); packed > 0)
            entry.layer = entry.name.first(packed);
    }
}

std::optional<Step> integerNamed(const Catalog& catalog, const QString& name)
{
    const auto found = catalog.metadata.find(name);
    if (found != catalog.metadata.end() && std::holds_alternative<Step>(found->second))
        return std::get<Step>(found->second);
    const TensorEntry* entry = catalog.find(name);
    if (!entry || entry->tensor.rank() > 0 || !isInteger(entry->tensor.dtype()))
        return std::nullopt;
    return parseInteger(attempt([&] { return entry->tensor.textAt({}); }).value_or(QString()));
}

} // namespace

QString joinedName(const QString& parent, const QString& child)
{
    return parent.isEmpty() ? child : parent + '/' + child;
}

bool isSavedConstant(const TensorEntry& entry)
{
    // A linear layer that is called `attn` has a bias too.
    if (entry.name.endsWith(u".attn.bias"))
        return entry.tensor.rank() == 4;
    constexpr QStringView endings[] = {u".attn.masked_bias", u"rotary_emb.inv_freq",
                                       u"embeddings.position_ids", u"embeddings.token_type_ids"};
    return std::ranges::any_of(endings, [&](QStringView ending) { return entry.name.endsWith(ending); });
}

void assignRoles(Catalog& catalog, const QSet<QString>& modelPaths)
{
    QHash<QString, Owner> ownerByScope;
    std::vector<Owner> owners;
    for (const TensorEntry& entry : catalog.tensors) {
        const QString scope = entry.name.left(entry.name.lastIndexOf('/') + 1);
        if (!ownerByScope.contains(scope))
            ownerByScope.insert(scope, ownerOf(scope, modelPaths));
        owners.push_back(entry.role == Role::Optimizer ? Owner::Optimizer : ownerByScope.value(scope));
    }

    // Where nothing is marked as the model, its moving average stands for it, or else everything does.
    const bool hasModel = std::ranges::count(owners, Owner::Model) > 0;
    for (std::size_t index = 0; index < owners.size(); ++index) {
        TensorEntry& entry = catalog.tensors[index];
        if (owners[index] == Owner::Optimizer)
            entry.role = Role::Optimizer;
        else if (owners[index] == Owner::Statistics)
            entry.role = Role::NonTrainable;
        else if (hasModel && owners[index] != Owner::Model)
            entry.role = Role::Other;
        else
            entry.role = roleByLastName(entry);
    }
    setQuantizersApart(catalog);
}

bool hasRoomForMetadata(Catalog& catalog)
{
    constexpr std::size_t mostValues = 5000;
    if (catalog.metadata.size() == mostValues)
        catalog.metadata[QString(u'…')] = Text::tr("only the first %1 values are listed").arg(mostValues);
    return catalog.metadata.size() < mostValues;
}

void findStoredStep(Catalog& catalog)
{
    for (const QString key : {"global_step", "step", "iteration", "iter", "iter_num", "epoch"}) {
        const std::optional<Step> step = integerNamed(catalog, key);
        // Finished models often have -1 here.
        if (step && *step >= 0) {
            catalog.storedStep = step;
            catalog.storedStepUnit = key == u"epoch" ? StepUnit::Epochs : StepUnit::Iterations;
            return;
        }
    }
}

void sortByName(Catalog& catalog)
{
    std::ranges::sort(catalog.tensors, NaturalOrder(), &TensorEntry::name);
}

} // namespace tensorscope
