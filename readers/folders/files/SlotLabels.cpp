#include "readers/folders/files/SlotLabels.h"

#include "model/catalog/ModelOrder.h"
#include "model/catalog/SlotMatching.h"
#include "readers/Registry.h"

#include <QRegularExpression>

#include <numeric>

namespace tensorscope {
namespace {

/// `model_100.pt` for `optimizer_100.pt`, and what Hugging Face's Trainer and Accelerate save.
QStringList modelNamesBeside(const QString& name)
{
    static const QRegularExpression optimizer("optim(i[sz]er)?");
    QStringList names;
    if (name.contains(optimizer))
        names << QString(name).replace(optimizer, "model");
    if (name == u"optimizer.pt" || name == u"optimizer.bin") {
        names << "model.safetensors"
              << "model.safetensors.index.json"
              << "pytorch_model.bin"
              << "pytorch_model.bin.index.json"
              << "adapter_model.safetensors"
              << "adapter_model.bin";
    }
    return names;
}

void labelFromModelBeside(Catalog& catalog, const Location& file, const Task& task)
{
    for (const QString& name : modelNamesBeside(file.name())) {
        const Location beside = file.parent().child(name);
        if (!beside.isFile())
            continue;
        const Probe probe = probeFile(beside);
        const Format* format = recognise(probe);
        if (!format || !format->scan)
            continue;
        const Catalog model = scanAs(*format, probe, task);
        return nameNumberedSlots(catalog, model, parameterOrder(model, task));
    }
}

} // namespace

void labelSlots(Catalog& catalog, const Location& file, const Task& task)
{
    nameListedSlots(catalog, task);
    if (!hasNumberedSlots(catalog))
        return;
    if (std::ranges::count(catalog.tensors, Role::Trainable, &TensorEntry::role) > 0) {
        std::vector<std::size_t> asPickled(catalog.tensors.size());
        std::iota(asPickled.begin(), asPickled.end(), 0);
        return nameNumberedSlots(catalog, catalog, asPickled);
    }
    // What is wrong with the model's file is said where that is listed. The slots then keep their numbers.
    attempt([&] { labelFromModelBeside(catalog, file, task); });
}

} // namespace tensorscope
