use super::IncludeReport;

impl IncludeReport {
    /// Renders the report as one page that needs no other file.
    pub fn html(&self) -> serde_json::Result<String> {
        // Only `<` could end the element that contains the data, and JSON has it only in strings.
        let data = serde_json::to_string(self)?.replace('<', "\\u003c");
        let style = concat!("<style>\n", include_str!("../../page/includes.css"), "</style>");
        let script = include_str!("../../page/includes.js");
        let scripts = format!(
            "<script id=\"data\" type=\"application/json\">{data}</script>\n\
             <script type=\"module\">\n{script}</script>"
        );
        Ok(include_str!("../../page/includes.html")
            .replace("<!-- style -->", style)
            .replace("<!-- scripts -->", &scripts))
    }
}
