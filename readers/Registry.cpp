#include "readers/Registry.h"

#include "readers/FolderCheckpoint.h"
#include "readers/formats/console/ConsoleLog.h"
#include "readers/formats/exported/ExportedArchive.h"
#include "readers/formats/flax/Flax.h"
#include "readers/formats/gguf/Gguf.h"
#include "readers/formats/huggingface/HuggingFace.h"
#include "readers/formats/keras/KerasFormats.h"
#include "readers/formats/matlab/MatFormat.h"
#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/metrics/MonitorLog.h"
#include "readers/formats/mlflow/MlflowFormats.h"
#include "readers/formats/ngp/NgpSnapshot.h"
#include "readers/formats/onnx/Onnx.h"
#include "readers/formats/ply/Ply.h"
#include "readers/formats/python/PythonFormats.h"
#include "readers/formats/safetensors/Safetensors.h"
#include "readers/formats/tensorflow/TensorFlowFormats.h"
#include "readers/formats/text/TextFormats.h"
#include "readers/formats/tflite/Tflite.h"
#include "readers/formats/wandb/WandbFormats.h"
#include "readers/formats/weights/Pretrained.h"
#include "readers/formats/weights/ShardedModel.h"

namespace tensorscope {

const std::vector<Format>& formats()
{
    static const std::vector<Format> all = [] {
        // safetensors begins with a length, which may look like the start of anything.
        const std::vector<Format> weights{safetensorsFormat(), ggufFormat(), torchFormat(),
                                          legacyTorchFormat()};
        const std::vector<std::vector<Format>> families{
            asTransformers(asPretrained({shardedModelFormat(weights)})),
            asTransformers(asPretrained(weights)),
            {stableBaselinesFormat(), tfliteFormat(), matFormat(), onnxTensorFormat()},
            {wandbFormat(), wandbJsonFormat(), mlflowRunFormat(), mlflowDatabaseFormat()},
            {exportedProgramFormat()},
            {splatPlyFormat(), plyFormat()},
            {pickledHistoryFormat()},
            {ngpSnapshotFormat()},
            {objectNpyFormat(), npyFormat(), npzFormat()},
            kerasFormats(),
            tensorFlowFormats(),
            {onnxFormat(), flaxFormat(), pickleFormat()},
            {jsonHistoryFormat(), jsonLinesFormat(), monitorFormat(), yoloResultsFormat(),
             unlessPrinted(csvLogFormat()), consoleLogFormat(), unlessPrinted(matrixFormat()),
             printedTensorsFormat()},
        };
        std::vector<Format> list;
        for (const std::vector<Format>& family : families)
            list.insert(list.end(), family.begin(), family.end());
        return list;
    }();
    return all;
}

std::vector<Format> listedFormats()
{
    std::vector<Format> list = formats();
    std::ranges::transform(folderCheckpointFormats(), std::back_inserter(list),
                           &FolderCheckpointFormat::format);
    return list;
}

const Format* recognise(const Probe& probe)
{
    return recognise(probe, formats());
}

Catalog scanFile(const QString& path, const Task& task)
{
    const Probe probe = probeFile(Location(path));
    const Format* format = recognise(probe);
    if (!format || !format->scan)
        throw Error(Text::tr("it is no checkpoint, model or tensor file"), path);
    return scanAs(*format, probe, task);
}

} // namespace tensorscope
