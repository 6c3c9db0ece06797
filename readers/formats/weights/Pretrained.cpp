#include "readers/formats/weights/Pretrained.h"

#include "readers/formats/weights/EncodedWeights.h"
#include "readers/formats/weights/PretrainedConfig.h"

namespace tensorscope {

std::vector<Format> asPretrained(std::vector<Format> formats)
{
    for (Format& format : formats) {
        format.scan = [scan = format.scan](const Probe& probe, const Task& task) {
            Catalog catalog = scan(probe, task);
            decodeWeights(catalog, probe.location, task);
            // PEFT writes the settings after the tensors, so they are not read before they are needed.
            if (probe.location.name().startsWith(u"adapter_model") && !catalog.tensors.empty()) {
                catalog.adapter = std::make_shared<Lazy<Adapter>>(
                    [file = probe.location](const Task&) { return readAdapterConfig(file); });
            }
            return catalog;
        };
    }
    return formats;
}

} // namespace tensorscope
