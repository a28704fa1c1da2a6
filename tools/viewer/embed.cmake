# cmake -Dfiles=LIST -Doutput=FILE -P embed.cmake writes the definition of page_files().
set(entries "")
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${output} "#include \"page_files.hpp\"

const std::map<std::string_view, std::string_view>& phalanx::tools::view::page_files() {
  static const std::map<std::string_view, std::string_view> files{
${entries}  };
  return files;
}
")
