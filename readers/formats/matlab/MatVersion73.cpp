#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/formats/keras/Hdf5File.h"
#include "readers/formats/matlab/MatArrays.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

// HDF5, in which a struct is a group, and a cell is a dataset of references into the group `#refs#`. A
// dataset's axes are MATLAB's in reverse, and its attributes give its class.
namespace tensorscope::matlab {
namespace {

std::optional<DType> dtypeOfClassName(const QString& name)
{
    static const QHash<QString, DType> dtypes{{"double", DType::Float64},
                                              {"single", DType::Float32},
                                              {"logical", DType::Bool},
                                              {"canonical empty", DType::Float64}};
    if (dtypes.contains(name))
        return dtypes.value(name);
    return name.contains(u"int") ? dtypeNamed(name) : std::nullopt;
}

class ObjectReader {
public:
    ObjectReader(const Hdf5File& file, QString path, Contents& contents)
        : m_file(file)
        , m_path(std::move(path))
        , m_contents(contents)
    {
        for (const TensorEntry& entry : file.catalog.tensors)
            m_tensors.insert(entry.name, entry.tensor);
        for (const QString& member : file.groups.keys() + file.datasets.keys()) {
            const qsizetype slash = member.lastIndexOf('/');
            if (!member.isEmpty())
                m_members[member.left(std::max<qsizetype>(slash, 0))] << member.mid(slash + 1);
        }
        for (QStringList& members : m_members)
            std::ranges::sort(members, NaturalOrder());
    }

    void readVariables()
    {
        for (const QString& name : m_members.value({})) {
            if (name.startsWith('#'))
                continue;
            if (const Result<void> read = attemptParsing([&] { readObject(name, name, 0); }); !read) {
                noteTensorProblem(m_contents.catalog, name, read.error());
                if (m_contents.isFull())
                    return;
            }
        }
    }

private:
    QVariantMap attributesOf(const QString& object) const
    {
        return m_file.groups.value(object, m_file.datasets.value(object));
    }

    QString classOf(const QString& object) const
    {
        return attributesOf(object).value("MATLAB_class").toStringList().value(0);
    }

    void readObject(const QString& name, const QString& object, int depth)
    {
        m_contents.enter(name, depth);
        const QVariantMap attributes = attributesOf(object);
        const QString className = classOf(object);
        if (object.isEmpty())
            noteTensorProblem(m_contents.catalog, name, Error(Text::tr("its reference leads to nothing")));
        else if (attributes.contains("MATLAB_sparse"))
            m_contents.addUnread(name, Text::tr("a sparse matrix"));
        else if (className == u"function_handle")
            m_contents.addUnread(name, Text::tr("a function handle"));
        else if (m_file.groups.contains(object))
            readStruct(name, object, depth);
        else if (attributes.contains("MATLAB_object_decode"))
            m_contents.addUnread(name, Text::tr("an object of the class %1").arg(className));
        else if (m_file.references.contains(object))
            readCells(name, object, depth);
        else if (const Result<void> read = attemptParsing([&] { readDataset(name, object); }); !read)
            noteTensorProblem(m_contents.catalog, name, read.error());
    }

    void readCells(const QString& name, const QString& object, int depth)
    {
        const QStringList cells = m_file.references.value(object);
        for (qsizetype index = 0; index < cells.size(); ++index)
            readObject(joinedName(name, QString::number(index)), cells[index], depth + 1);
    }

    /// In an array of structs, each field has a reference for each element, and no class.
    void readStruct(const QString& name, const QString& group, int depth)
    {
        std::vector<std::pair<QString, QStringList>> fields;
        qsizetype elements = 0;
        for (const QString& field : m_members.value(group)) {
            const QString object = joinedName(group, field);
            if (m_file.references.contains(object) && classOf(object).isEmpty())
                fields.emplace_back(field, m_file.references.value(object));
            else
                readObject(joinedName(name, field), object, depth + 1);
            elements = fields.empty() ? 0 : std::max(elements, fields.back().second.size());
        }
        for (qsizetype index = 0; index < elements; ++index) {
            const QString element = elements > 1 ? joinedName(name, QString::number(index)) : name;
            for (const auto& [field, objects] : fields)
                readObject(joinedName(element, field), objects.value(index), depth + 1);
        }
    }

    void readDataset(const QString& name, const QString& object)
    {
        const QString className = classOf(object);
        const bool isComplex = m_tensors.contains(object + "/real") && m_tensors.contains(object + "/imag");
        if (!isComplex && !m_tensors.contains(object))
            return m_contents.addUnread(name, Text::tr("a dataset that holds no numbers"));
        const Tensor real = m_tensors.value(isComplex ? object + "/real" : object);
        StoredArray array{dtypeOfClassName(className).value_or(real.dtype()),
                          Shape(real.shape().rbegin(), real.shape().rend()), real};
        if (attributesOf(object).value("MATLAB_empty").toLongLong() != 0) {
            if (className == u"cell" || className == u"struct")
                return;
            array.shape = emptyShape(real);
            array.real = Tensor();
        } else if (isComplex) {
            array.imaginary = m_tensors.value(object + "/imag");
        }
        array.shape.resize(std::max<std::size_t>(array.shape.size(), 2), 1);
        if (className == u"char")
            m_contents.addText(name, array.shape, [&] { return charactersOf(real); });
        else if (!real.isNumeric())
            m_contents.catalog.tensors.push_back({name, real, Role::Other});
        else
            m_contents.addArray(name, array, m_path);
    }

    /// The dataset of an empty array holds its sizes.
    static Shape emptyShape(const Tensor& sizes)
    {
        Shape shape;
        for (std::int64_t axis = 0; axis < std::min<std::int64_t>(sizes.size(), limits::rank + 1); ++axis)
            shape.push_back(parseInteger(sizes.textAt(unravel(axis, sizes.shape()))).value_or(-1));
        return shape;
    }

    const Hdf5File& m_file;
    QString m_path;
    Contents& m_contents;
    QHash<QString, Tensor> m_tensors;
    QHash<QString, QStringList> m_members;
};

} // namespace

void readVersion73(const ByteRange& file, Contents& contents, const Task& task)
{
    const Hdf5File objects = readHdf5(file, task, Hdf5Detail::Datasets);
    contents.catalog.problems = objects.catalog.problems;
    ObjectReader(objects, file.path(), contents).readVariables();
}

} // namespace tensorscope::matlab
